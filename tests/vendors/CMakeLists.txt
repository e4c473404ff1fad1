# Tests for devices that are not there: their facts, their compilers, and a simulator.

set(inner_headers .. ${core_headers})

tunefft_add_suite(vendors-facts SOURCES facts_test.c ../planner/profiles.c LIBRARIES tunefft_static)
target_include_directories(test-vendors-facts PRIVATE ${inner_headers})

include(find_amd_compiler.cmake)
if(amd_compiler)
  tunefft_add_suite(vendors-amd SOURCES amd_test.c ../planner/profiles.c LIBRARIES tunefft_static)
  target_include_directories(test-vendors-amd PRIVATE ${inner_headers})
  target_compile_definitions(
    test-vendors-amd PRIVATE AMD_COMPILER="${amd_compiler}"
                             STANDARD_SUITE="${PROJECT_SOURCE_DIR}/bench/suites/standard.txt")
  tunefft_add_test(vendors-amd-full COMMAND test-vendors-amd LABELS full
                   ENVIRONMENT TUNEFFT_TEST_FULL=1 TIMEOUT 7200)
else()
  message(STATUS "No clang can read a ROCm device library here, so nothing is compiled for AMD")
endif()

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
