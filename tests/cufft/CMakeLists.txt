# Tests of the cuFFT drop-in. They use LD_PRELOAD and the names of Linux's libraries.
if(NOT TARGET tunefft_cufft OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

set(dropin "${PROJECT_SOURCE_DIR}/src/cufft")
tunefft_add_suite(cufft-requests SOURCES request_test.c "${dropin}/request.c" LIBRARIES tunefft)
target_include_directories(test-cufft-requests PRIVATE "${dropin}")

add_library(cufft-original MODULE original.c)
target_include_directories(cufft-original PRIVATE "${dropin}")
set_target_properties(cufft-original PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                "${PROJECT_BINARY_DIR}/tests/bin")

# The last two are skipped where there is no GPU.
find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(part calls plans programs)
  tunefft_add_test(cufft-${part}
    COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py"
    ENVIRONMENT "DROPIN=$<TARGET_FILE:tunefft_cufft>" "ORIGINAL=$<TARGET_FILE:cufft-original>")
endforeach()
