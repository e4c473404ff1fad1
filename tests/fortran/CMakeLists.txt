include(CheckLanguage)
check_language(Fortran)
if(NOT CMAKE_Fortran_COMPILER OR CMAKE_C_FLAGS MATCHES "sanitize")
  return()
endif()
enable_language(Fortran)

set_directory_properties(PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "") # Those above are for C.
if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  # Its optimiser takes the bounds of an array that an assignment allocates to be undefined.
  add_compile_options(-std=f2018 -Wall -Wextra -Wno-maybe-uninitialized -Wno-uninitialized
                      $<$<BOOL:${TUNEFFT_WERROR}>:-Werror>)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
include("${PROJECT_SOURCE_DIR}/cmake/fortran.cmake")
tunefft_add_fortran("${PROJECT_SOURCE_DIR}/fortran")

add_executable(test-fortran-arrays arrays_test.f90)
target_link_libraries(test-fortran-arrays PRIVATE tunefft::fortran)
tunefft_add_test(fortran-arrays COMMAND test-fortran-arrays)

# tests/mpi comes after this folder, and adds the tests of these.
if(TARGET tunefft::fortran_mpi)
  add_executable(test-fortran-mpi mpi_test.f90)
  add_executable(example-taylor-green "${PROJECT_SOURCE_DIR}/examples/taylor_green.f90")
  set_target_properties(example-taylor-green PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                        "${PROJECT_BINARY_DIR}/examples")
  target_link_libraries(test-fortran-mpi PRIVATE tunefft::fortran_mpi)
  target_link_libraries(example-taylor-green PRIVATE tunefft::fortran_mpi)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND MPIEXEC_EXECUTABLE)
    add_executable(test-fortran-mpi-native mpi_native_test.f90)
    target_link_libraries(test-fortran-mpi-native PRIVATE tunefft_mpi_on_double tunefft::fortran_mpi)
  endif()
endif()

if(TARGET tunefft::fortran_mpi AND TARGET tunefft_fftw AND CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
  list(JOIN MPI_C_INCLUDE_DIRS ":" c_folders)
  tunefft_add_test(fortran-headers
                   COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_headers.py"
                   ENVIRONMENT "FC=${CMAKE_Fortran_COMPILER}" "MPI_FOLDERS=${c_folders}"
                               "MPI_MODULES=$<JOIN:$<TARGET_PROPERTY:MPI::MPI_Fortran,INTERFACE_INCLUDE_DIRECTORIES>,:>"
                               "FFTW_FOLDER=${FFTW_INCLUDE_DIR}"
                               "OUR_FOLDER=${PROJECT_BINARY_DIR}/src/fftw/include")
endif()
