# Tests of the shared library through its public header. Each file is a program of its own, so that
# CTest can run them side by side: compiling kernels takes nearly all of their time.

add_library(tunefft_test_harness OBJECT harness.c)
target_link_libraries(tunefft_test_harness PUBLIC tunefft_test_support tunefft tunefft_check)
target_compile_options(tunefft_test_harness
                       PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-gnu-zero-variadic-macro-arguments>)

set(suites chains checker complex empty_batch general interface joins layouts lifetime properties queues
           ragged random real refusals scratch struct_size threads)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(APPEND suites inline_driver limited_device locale process)
endif()
foreach(suite IN LISTS suites)
  tunefft_add_suite(transforms-${suite} SOURCES ${suite}_test.c
                    LIBRARIES tunefft_test_harness TIMEOUT 1800)
endforeach()
if(TARGET test-transforms-limited_device)
  target_link_libraries(test-transforms-limited_device PRIVATE tunefft_test_driver)
endif()

find_program(OCLGRIND oclgrind)
if(OCLGRIND AND NOT WIN32)
  tunefft_add_test(transforms-chains-simulated
                   COMMAND "${OCLGRIND}" --num-threads 2 $<TARGET_FILE:test-transforms-chains>
                   ENVIRONMENT TUNEFFT_TEST_SIMULATED=1 TUNEFFT_DEVICE=Oclgrind)
else()
  message(STATUS "There is no Oclgrind, so chains of GPU kernels are tested only on a GPU")
endif()

# These have more cases when TUNEFFT_TEST_FULL is set.
foreach(suite complex layouts lifetime ragged real)
  tunefft_add_test(transforms-${suite}-full COMMAND test-transforms-${suite} LABELS full
                   ENVIRONMENT TUNEFFT_TEST_FULL=1 TIMEOUT 7200)
endforeach()

# glibc counts the freed blocks that each thread keeps as in use, which would look like a leak.
set_property(TEST transforms-lifetime transforms-lifetime-full APPEND
             PROPERTY ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)

# CTest starts the costliest first, but cannot know them in a fresh build folder.
set_tests_properties(transforms-random transforms-layouts transforms-real transforms-complex
                     PROPERTIES COST 100)

if(WIN32)
  return()
endif()

# This one loads the library itself, so it must not link it.
tunefft_add_suite(transforms-unload SOURCES unload_test.c LIBRARIES OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_include_directories(test-transforms-unload PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(test-transforms-unload
                           PRIVATE LIBRARY_FROM_PROGRAM="../../lib/$<TARGET_FILE_NAME:tunefft>")
add_dependencies(test-transforms-unload tunefft)

if(TARGET test-transforms-locale)
  # The definition is our own, since few machines have the sources of the system's locales. With
  # only one category defined localedef complains and fails, but writes that category.
  set(locale "${PROJECT_BINARY_DIR}/tests/bin/locales/comma")
  file(MAKE_DIRECTORY "${locale}")
  execute_process(COMMAND localedef --force -i "${CMAKE_CURRENT_SOURCE_DIR}/comma.locale"
                          -f "${CMAKE_CURRENT_SOURCE_DIR}/comma.charmap" "${locale}"
                  OUTPUT_QUIET ERROR_QUIET)
  if(NOT EXISTS "${locale}/LC_NUMERIC")
    message(STATUS "localedef made no locale, so the test transforms-locale is disabled")
    set_tests_properties(transforms-locale PROPERTIES DISABLED ON)
  endif()
endif()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  add_subdirectory(cplusplus)
else()
  message(STATUS "There is no C++ compiler, so the headers are not tested from C++")
endif()
