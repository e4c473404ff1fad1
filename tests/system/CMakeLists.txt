# Tests of what must come out the same with every compiler and on every operating system.

tunefft_add_suite(system-numbers SOURCES numbers_test.c LIBRARIES tunefft_static)
target_include_directories(test-system-numbers PRIVATE ${core_headers})
tunefft_add_suite(system-children SOURCES children_test.c LIBRARIES tunefft_tools)

find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
function(add_python_test part)
  tunefft_add_test(system-${part} COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py"
                   ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli" ${ARGN})
endfunction()

add_python_test(sources)
if(NOT TARGET tunefft_command OR NOT TARGET tunefft_clfft OR NOT TARGET tunefft_fftw)
  return()
endif()
set(command "TUNEFFT_PROGRAM=$<TARGET_FILE:tunefft_command>")
if(WIN32 OR CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_python_test(paths ${command} "CLFFT_CLIENT=$<TARGET_FILE:clfft-test-client>")
endif()
if(NOT WIN32)
  return()
endif()

add_python_test(exports "OBJDUMP=${CMAKE_OBJDUMP}" "libtunefft=$<TARGET_FILE:tunefft>"
                "libclFFT=$<TARGET_FILE:tunefft_clfft>" "libtunefft_fftw=$<TARGET_FILE:tunefft_fftw>")
if(TARGET tunefft-bench)
  add_python_test(bench "TUNEFFT_PROGRAM=$<TARGET_FILE:tunefft-bench>"
                  "TUNEFFT_LIBRARY=$<TARGET_FILE:tunefft>")
endif()
