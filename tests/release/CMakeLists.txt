# Holds the code to what earlier releases promised. The lists and stores here are never edited: a
# release that adds to the interface or changes the store's format adds files of its own.

tunefft_add_suite(release-store SOURCES store_test.c LIBRARIES tunefft_test_harness SQLite::SQLite3)
file(COPY format-1 DESTINATION "${PROJECT_BINARY_DIR}/tests/bin")

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
endif()

file(STRINGS interface-1.0.txt sizes REGEX "^size ")
list(TRANSFORM sizes REPLACE "size ([a-z_]+) " "RELEASED_\\1=")
add_library(tunefft_old_struct STATIC old_struct.c)
target_include_directories(tunefft_old_struct PUBLIC ..)
target_compile_definitions(tunefft_old_struct PUBLIC ${sizes})
tunefft_add_suite(release-old-program SOURCES old_program_test.c
                  LIBRARIES tunefft_test_harness tunefft_old_struct)

if(TARGET tunefft_mpi_harness)
  set(mpi_folders ${MPI_C_INCLUDE_DIRS})
  add_mpi_program(old_mpi_program)
  target_link_libraries(test-mpi-old_mpi_program PRIVATE tunefft_mpi tunefft_old_struct)
  add_mpi_test(release-old-mpi-program 2 test-mpi-old_mpi_program)
endif()

if(TARGET tunefft_fftw AND TARGET tunefft_clfft)
  find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
  tunefft_add_test(release-interface
                   COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_interface.py"
                           "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" ${mpi_folders})
endif()
