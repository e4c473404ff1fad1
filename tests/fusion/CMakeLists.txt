# Tests of the work that is fused into transforms, through the public headers. There is a program
# for each feature, and each has more cases when TUNEFFT_TEST_FULL is set.

add_library(tunefft_fusion_support STATIC cases.c convolution_case.c)
target_link_libraries(tunefft_fusion_support PUBLIC tunefft_test_harness)
target_compile_options(tunefft_fusion_support
                       PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-gnu-zero-variadic-macro-arguments>)

foreach(suite callback_calls callback_sources convolution half real_to_real snippet spectral)
  if(WIN32 AND suite STREQUAL "snippet") # It needs open_memstream().
    continue()
  endif()
  tunefft_add_suite(fusion-${suite} SOURCES ${suite}_test.c
                    LIBRARIES tunefft_fusion_support tunefft_test_harness TIMEOUT 1800)
  tunefft_add_test(fusion-${suite}-full COMMAND test-fusion-${suite} LABELS full
                   ENVIRONMENT TUNEFFT_TEST_FULL=1 TIMEOUT 7200)
endforeach()
