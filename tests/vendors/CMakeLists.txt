# Tests for devices that are not there: their facts, their compilers, and a simulator.

set(inner_headers .. ${core_headers})

tunefft_add_suite(vendors-facts SOURCES facts_test.c ../planner/profiles.c LIBRARIES tunefft_static)
target_include_directories(test-vendors-facts PRIVATE ${inner_headers})

# add_compiler_tests(MAKER COMMAND)
function(add_compiler_tests maker command)
  if(NOT command OR NOT TUNEFFT_BUILD_COMMANDS)
    message(STATUS "Nothing is compiled for ${maker}'s GPUs")
    return()
  endif()
  find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
  string(TOLOWER "vendors-${maker}" name)
  set(test COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_compilers.py" ${maker}
           ENVIRONMENT "TUNEFFT_PROGRAM=$<TARGET_FILE:tunefft_command>"
                       "TUNEFFT_TEST_COMPILER=${command}"
                       "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
  tunefft_add_test(${name} ${test})
  tunefft_add_test(${name}-full ${test} TUNEFFT_TEST_FULL=1 LABELS full TIMEOUT 7200)
endfunction()

include(find_amd_compiler.cmake)
add_compiler_tests(Amd "${amd_compiler}")

# scripts/setup unpacks it there, beside its library.
set(unpacked "${PROJECT_SOURCE_DIR}/build/runtimes/ocloc/usr")
if(EXISTS "${unpacked}/bin/ocloc")
  set(intel_compiler "env 'LD_LIBRARY_PATH=${unpacked}/lib/x86_64-linux-gnu' '${unpacked}/bin/ocloc'")
else()
  find_program(intel_compiler ocloc NO_CACHE)
endif()
add_compiler_tests(Intel "${intel_compiler}")

find_program(OCLGRIND oclgrind)
if(NOT OCLGRIND)
  message(STATUS "There is no Oclgrind, so the kernels are not checked for races")
  return()
endif()

# These programs are of no use on a real device, so they are not tests by themselves.
function(add_simulated_program name)
  add_executable(test-vendors-${name} ${name}_test.c)
  target_link_libraries(test-vendors-${name} PRIVATE ${ARGN} tunefft_check)
  target_compile_options(test-vendors-${name}
                         PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-gnu-zero-variadic-macro-arguments>)
  set_target_properties(test-vendors-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                        "${PROJECT_BINARY_DIR}/tests/bin")
endfunction()

add_simulated_program(kernels tunefft_fusion_support tunefft_test_harness ${CMAKE_DL_LIBS})
target_sources(test-vendors-kernels PRIVATE ../known_faults/disguise.c)
add_simulated_program(chains tunefft_fusion_support tunefft_test_harness)
add_simulated_program(probe tunefft_static)
target_include_directories(test-vendors-probe PRIVATE ${inner_headers})

# add_simulation(NAME TARGET [options of `simulate`])
function(add_simulation name target)
  tunefft_add_test(simulated-${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/simulate" ${ARGN}
                                             $<TARGET_FILE:${target}>)
endfunction()

set(small_device --local-mem-size 16384 --max-wgsize 32)
add_simulation(kernels test-vendors-kernels)
add_simulation(kernels-small test-vendors-kernels ${small_device})
add_simulation(kernels-as-cpu test-vendors-kernels)
set_property(TEST simulated-kernels-as-cpu APPEND PROPERTY ENVIRONMENT TUNEFFT_TEST_AS_CPU=1)
add_simulation(chains test-vendors-chains --groups-wait ${small_device})
add_simulation(joins test-transforms-joins --local-mem-size 65536)
set_property(TEST simulated-joins APPEND PROPERTY ENVIRONMENT TUNEFFT_TEST_SIMULATED=1)
add_simulation(snippets test-fusion-snippet --local-mem-size 16384 --max-wgsize 128)
add_simulation(probe test-vendors-probe --uninitialized)

# With barriers that order nothing, the numbers stay right and only the simulator can object.
set(no_fences --build-options "-Dbarrier(flags)=barrier(0)")
add_simulation(races test-vendors-probe ${no_fences})
add_simulation(races-despite-waiting test-vendors-probe --groups-wait ${no_fences})
set_tests_properties(
  simulated-races simulated-races-despite-waiting
  PROPERTIES PASS_REGULAR_EXPRESSION "1 passed, 0 failed.*data race.*Reports of the simulator")

if(TARGET test-mpi-counts)
  get_directory_property(mpi_environment DIRECTORY ../mpi DEFINITION mpi_environment)
  tunefft_add_test(simulated-mpi ENVIRONMENT ${mpi_environment}
                   COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 3
                           "${CMAKE_CURRENT_SOURCE_DIR}/simulate" --build-options -Drestrict=
                           $<TARGET_FILE:test-mpi-counts>)
endif()
