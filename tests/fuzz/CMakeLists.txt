tunefft_add_suite(fuzz-odd-recipes SOURCES odd_recipes_test.c
                  LIBRARIES tunefft_test_support tunefft_static)
target_include_directories(test-fuzz-odd-recipes PRIVATE ${core_headers})
tunefft_add_test(fuzz-odd-recipes-full COMMAND test-fuzz-odd-recipes LABELS full
                 ENVIRONMENT TUNEFFT_TEST_FULL=1 TIMEOUT 7200)

# Targets for libFuzzer. Every build compiles them, so that they are linted and cannot fall behind.
# Only that of scripts/fuzz, with clang and sanitizers, links them.
option(TUNEFFT_LINK_FUZZERS "Link the fuzz targets (needs clang and -fsanitize=fuzzer-no-link)" OFF)
mark_as_advanced(TUNEFFT_LINK_FUZZERS)
if(NOT TUNEFFT_BUILD_COMMANDS OR NOT TARGET tunefft_fftw)
  return()
endif()

# add_fuzz_target(NAME [SOURCES ...] LIBRARIES ...), for NAME_fuzz.c and the seeds in seeds/NAME/.
function(add_fuzz_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  if(TUNEFFT_LINK_FUZZERS)
    add_executable(fuzz-${name} ${name}_fuzz.c ${arg_SOURCES})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT ${name}_fuzz.c ${arg_SOURCES})
  endif()
  target_include_directories(fuzz-${name} PRIVATE .. ${core_headers})
  target_link_libraries(fuzz-${name} PRIVATE ${arg_LIBRARIES})
endfunction()

set(cli "${PROJECT_SOURCE_DIR}/src/cli")
add_fuzz_target(npy SOURCES "${cli}/npy_convert.c" "${cli}/npy_header.c" "${cli}/numpy_call.c"
                LIBRARIES tunefft_tools m)
target_include_directories(fuzz-npy PRIVATE "${cli}")
foreach(name problem recipe)
  add_fuzz_target(${name} SOURCES planning.c ../planner/profiles.c
                  LIBRARIES tunefft_static tunefft_check)
endforeach()
add_fuzz_target(suite LIBRARIES tunefft_tools)
add_fuzz_target(table LIBRARIES tunefft)
add_fuzz_target(wisdom LIBRARIES tunefft_fftw tunefft)

find_program(TUNEFFT_CLANG clang-14)
if(TUNEFFT_CLANG)
  tunefft_add_test(fuzz COMMAND "${PROJECT_SOURCE_DIR}/scripts/fuzz" --quick
                   ENVIRONMENT "TUNEFFT_FUZZ_FOLDER=${PROJECT_BINARY_DIR}/fuzz")
  set_tests_properties(fuzz PROPERTIES COST 100)
else()
  message(STATUS "There is no clang-14, so the parsers are not fuzzed")
endif()
