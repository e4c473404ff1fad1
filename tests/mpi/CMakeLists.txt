if(NOT TARGET tunefft_mpi OR NOT MPIEXEC_EXECUTABLE)
  return()
endif()

# Lets Open MPI 4 and 5 run as root and with more ranks than cores, and keeps it on this machine.
# Containers often forbid reading another process's memory, so messages go through shared memory.
# An mpirun that opens OpenCL can hide devices from the ranks: see docs/guides/mpi.md.
set(mpi_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
    OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_oob_tcp_if_include=lo
    HWLOC_COMPONENTS=-opencl
    CACHE INTERNAL "")

function(add_mpi_program name)
  add_executable(test-mpi-${name} ${name}_test.c ${ARGN})
  target_link_libraries(test-mpi-${name} PRIVATE tunefft_mpi_harness)
  set_target_properties(test-mpi-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                    "${PROJECT_BINARY_DIR}/tests/bin")
endfunction()

# add_mpi_test(NAME RANKS TARGET [ARGUMENTS ...] [ENVIRONMENT ...] [options of tunefft_add_test])
function(add_mpi_test name ranks target)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "TIMEOUT" "ARGUMENTS;ENVIRONMENT;LABELS")
  tunefft_add_test(${name} LABELS ${arg_LABELS} TIMEOUT ${arg_TIMEOUT}
                   COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                           $<TARGET_FILE:${target}> ${arg_ARGUMENTS}
                   ENVIRONMENT ${mpi_environment} ${arg_ENVIRONMENT})
endfunction()

add_library(tunefft_mpi_harness STATIC harness.c against_fftw.c fftw_reference.c
                                       random_cases.c test_array.c)
target_link_libraries(tunefft_mpi_harness PUBLIC tunefft MPI::MPI_C PkgConfig::FFTW_LONG_DOUBLE m)

add_mpi_program(agreement)
add_mpi_program(random)
add_mpi_program(traffic)
add_mpi_program(refusals)
add_mpi_program(devices)
foreach(name agreement random traffic refusals devices)
  target_link_libraries(test-mpi-${name} PRIVATE tunefft_mpi)
endforeach()

file(GLOB mpi_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/mpi/*.c")
tunefft_embed(tfm_kernel_files "${PROJECT_SOURCE_DIR}/src/mpi/copy_boxes.cl")

# For a program that changes how the library is compiled or linked.
function(add_mpi_program_with_library name)
  add_mpi_program(${name} ${mpi_sources} tfm_kernel_files.c)
  target_link_libraries(test-mpi-${name} PRIVATE tunefft_base)
  target_include_directories(test-mpi-${name} PRIVATE ${core_headers})
endfunction()

add_mpi_program_with_library(counts)
target_compile_definitions(test-mpi-counts PRIVATE TFM_MAX_COUNT=12)

foreach(ranks 1 2 3 4 6)
  add_mpi_test(mpi-agreement-${ranks} ${ranks} test-mpi-agreement)
  add_mpi_test(mpi-agreement-full-${ranks} ${ranks} test-mpi-agreement ARGUMENTS full
               LABELS full TIMEOUT 7200)
endforeach()
foreach(ranks RANGE 1 6)
  add_mpi_test(mpi-random-${ranks} ${ranks} test-mpi-random ARGUMENTS 60)
  add_mpi_test(mpi-random-full-${ranks} ${ranks} test-mpi-random ARGUMENTS 3000 LABELS full
               TIMEOUT 7200)
endforeach()
add_mpi_test(mpi-random-cuda 3 test-mpi-random ARGUMENTS 300 cuda LABELS full)
add_mpi_test(mpi-traffic 4 test-mpi-traffic)
add_mpi_test(mpi-refusals 3 test-mpi-refusals)
add_mpi_test(mpi-counts 3 test-mpi-counts)
add_mpi_test(mpi-devices 3 test-mpi-devices ENVIRONMENT "POCL_DEVICES=pthread pthread basic")
set_tests_properties(mpi-devices PROPERTIES SKIP_RETURN_CODE 77)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_mpi_program_with_library(faults)
  target_link_libraries(test-mpi-faults PRIVATE tunefft_test_driver tunefft_test_heap)
  add_mpi_test(mpi-faults 3 test-mpi-faults)

  add_mpi_program(options ../known_faults/disguise.c)
  target_include_directories(test-mpi-options PRIVATE ..)
  target_link_libraries(test-mpi-options PRIVATE tunefft_mpi ${CMAKE_DL_LIBS})
  add_mpi_test(mpi-options 2 test-mpi-options)

  # The double takes the driver's place at link time, so both libraries are linked in.
  add_library(tunefft_mpi_on_double OBJECT on_double.c ${mpi_sources} tfm_kernel_files.c)
  target_sources(tunefft_mpi_on_double INTERFACE $<TARGET_OBJECTS:tunefft_double>
                                                 $<TARGET_OBJECTS:tunefft_objects>)
  target_link_libraries(tunefft_mpi_on_double PUBLIC tunefft_double MPI::MPI_C)
  add_mpi_program(native)
  target_link_libraries(test-mpi-native PRIVATE tunefft_mpi_on_double)
  add_mpi_test(mpi-native-cuda 2 test-mpi-native ARGUMENTS cuda 12)
  add_mpi_test(mpi-native-hip 2 test-mpi-native ARGUMENTS hip 12)
endif()

add_executable(example-distributed "${PROJECT_SOURCE_DIR}/examples/distributed.c")
target_link_libraries(example-distributed PRIVATE tunefft_mpi m)
set_target_properties(example-distributed PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                     "${PROJECT_BINARY_DIR}/examples")
add_mpi_test(example-distributed 3 example-distributed)
if(TARGET example-taylor-green)
  add_mpi_test(mpi-fortran 2 test-fortran-mpi)
  add_mpi_test(mpi-taylor-green 3 example-taylor-green)
endif()
if(TARGET test-fortran-mpi-native)
  add_mpi_test(mpi-fortran-native 2 test-fortran-mpi-native)
endif()

if(TARGET tunefft-mpi-bench AND FFTW_MPI_INCLUDE_DIR AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(mpi-spoiler MODULE spoiler.c)
  target_link_libraries(mpi-spoiler PRIVATE MPI::MPI_C)
  set_target_properties(mpi-spoiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                               "${PROJECT_BINARY_DIR}/tests/bin")
  find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
  tunefft_add_test(mpi-bench
                   COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_bench.py"
                   ENVIRONMENT ${mpi_environment} "MPIEXEC=${MPIEXEC_EXECUTABLE}"
                               "TUNEFFT_MPI_BENCH=$<TARGET_FILE:tunefft-mpi-bench>"
                               "IDLE_FFTW=$<TARGET_FILE:tunefft_idle_fftw>"
                               "SPOILER=$<TARGET_FILE:mpi-spoiler>")
endif()
