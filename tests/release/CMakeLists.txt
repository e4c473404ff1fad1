# Holds the code to what releases promised. The lists and stores here are never edited: a release
# adds files of its own, and its number to this list.
set(releases 1.0 1.1)

file(COPY format-1 DESTINATION "${PROJECT_BINARY_DIR}/tests/bin")
set(store_of_1.0 format-1/tuning)
set(store_of_1.1 format-1/tuning-1.1)
foreach(release IN LISTS releases)
  string(REGEX MATCH "[0-9]+$" minor ${release})
  tunefft_add_suite(release-store-${release} SOURCES store_test.c
                    LIBRARIES tunefft_test_harness SQLite::SQLite3)
  target_compile_definitions(test-release-store-${release}
                             PRIVATE MINOR_RELEASE=${minor} STORE="${store_of_${release}}")
endforeach()

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
endif()

foreach(release IN LISTS releases)
  # A release lists only the structs that are new or have grown.
  file(STRINGS interface-${release}.txt lines REGEX "^size ")
  list(TRANSFORM lines REPLACE "size ([a-z_]+) " "RELEASED_\\1=")
  foreach(size IN LISTS lines)
    string(REGEX MATCH "^.*=" name ${size})
    list(FILTER sizes EXCLUDE REGEX "^${name}")
  endforeach()
  list(APPEND sizes ${lines})

  set(old_struct tunefft_struct_of_${release})
  add_library(${old_struct} STATIC old_struct.c)
  target_include_directories(${old_struct} PUBLIC ..)
  target_compile_definitions(${old_struct} PUBLIC ${sizes})
  tunefft_add_suite(release-program-${release} SOURCES old_program_test.c
                    LIBRARIES tunefft_test_harness ${old_struct})

  if(TARGET tunefft_mpi_harness)
    set(mpi_folders ${MPI_C_INCLUDE_DIRS})
    set(program test-release-mpi-program-${release})
    add_executable(${program} old_mpi_program_test.c)
    target_link_libraries(${program} PRIVATE tunefft_mpi_harness tunefft_mpi ${old_struct})
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                "${PROJECT_BINARY_DIR}/tests/bin")
    add_mpi_test(release-mpi-program-${release} 2 ${program})
  endif()
endforeach()

if(TARGET tunefft_fftw AND TARGET tunefft_clfft)
  find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
  tunefft_add_test(release-interface
                   COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_interface.py"
                           "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" ${mpi_folders})
endif()
