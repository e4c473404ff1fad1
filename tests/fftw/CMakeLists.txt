# Tests of libtunefft_fftw. Most use LD_PRELOAD and the names of Linux's libraries.
if(NOT TARGET tunefft_fftw OR NOT CMAKE_SYSTEM_NAME MATCHES "Linux|Windows")
  return()
endif()

# Apart, because it needs FFTW's header also where the rest has ours.
add_library(tunefft_fftw_reference STATIC guru_reference.c)
target_link_libraries(tunefft_fftw_reference PRIVATE PkgConfig::FFTW_LONG_DOUBLE)

if(WIN32)
  tunefft_add_suite(fftw-relinked SOURCES main.c guru_case.c guru_test.c random_case.c windows_test.c
                    LIBRARIES tunefft_fftw tunefft_fftw_reference tunefft)
  return()
endif()

find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
set(original)
foreach(name fftw3_threads fftw3f fftw3)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  list(APPEND original "${${name}_LIBRARY}")
endforeach()

set(sources main.c behaviour_test.c guru_case.c guru_test.c random_case.c)
tunefft_add_suite(fftw-relinked SOURCES ${sources}
                  LIBRARIES tunefft_fftw tunefft_fftw_reference tunefft ${CMAKE_DL_LIBS})
tunefft_add_suite(fftw-preloaded SOURCES ${sources}
                  LIBRARIES ${original} tunefft_fftw_reference tunefft ${CMAKE_DL_LIBS}
                  ENVIRONMENT "LD_PRELOAD=$<TARGET_FILE:tunefft_fftw>" TUNEFFT_FFTW_ALWAYS=1)
add_dependencies(test-fftw-preloaded tunefft_fftw)
target_include_directories(test-fftw-preloaded SYSTEM PRIVATE "${FFTW_INCLUDE_DIR}")
foreach(way relinked preloaded)
  target_include_directories(test-fftw-${way} PRIVATE ..)
  # A case names only the fields that it needs.
  target_compile_options(test-fftw-${way} PRIVATE -Wno-missing-field-initializers)
endforeach()
# The second finds its kernels in the driver's cache.
set_tests_properties(fftw-preloaded PROPERTIES DEPENDS fftw-relinked)
set_tests_properties(fftw-relinked PROPERTIES COST 50)
tunefft_add_test(fftw-relinked-full COMMAND test-fftw-relinked LABELS full
                 ENVIRONMENT TUNEFFT_TEST_FULL=1 TIMEOUT 7200)

# The system's Python comes first, since the system's packages bring NumPy.
find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
function(add_python_test name part)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ARGUMENTS;LABELS;ENVIRONMENT")
  tunefft_add_test(fftw-${name} LABELS ${arg_LABELS}
    COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py" ${arg_ARGUMENTS}
    ENVIRONMENT "TUNEFFT_FFTW=$<TARGET_FILE:tunefft_fftw>" TUNEFFT_FFTW_ALWAYS=1 ${arg_ENVIRONMENT})
endfunction()

add_python_test(planners planners)
add_python_test(planners-stand-in planners ENVIRONMENT TUNEFFT_DEVICE=no-such-device)
add_python_test(planners-full planners LABELS full ENVIRONMENT TUNEFFT_TEST_FULL=1)
add_python_test(wisdom wisdom)
add_python_test(choice choice)

cmake_path(GET fftw3_LIBRARY PARENT_PATH library_folder)
add_python_test(symbols symbols ENVIRONMENT "FFTW_LIBRARY_FOLDER=${library_folder}"
                "FFTW_HEADER=${FFTW_INCLUDE_DIR}/fftw3.h" "CC=${CMAKE_C_COMPILER}"
                "CMAKE=${CMAKE_COMMAND}" "FFTW_BUILD_FOLDER=${PROJECT_BINARY_DIR}/src/fftw")

add_python_test(imagemagick programs ARGUMENTS ImageMagick)
add_python_test(mpb programs ARGUMENTS Mpb LABELS full)
add_python_test(gromacs programs ARGUMENTS Gromacs LABELS full)
add_python_test(mpi programs ARGUMENTS Mpi LABELS full)
set_tests_properties(fftw-mpb fftw-gromacs fftw-mpi PROPERTIES SKIP_RETURN_CODE 77)

if(TARGET tunefft-host-bench)
  add_python_test(host-bench host_bench
                  ENVIRONMENT "TUNEFFT_HOST_BENCH=$<TARGET_FILE:tunefft-host-bench>")
endif()
