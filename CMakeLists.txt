cmake_minimum_required(VERSION 3.21)

file(STRINGS include/tunefft.h version_lines REGEX "^#define TUNEFFT_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version_lines}")
list(JOIN version "." version)
project(tunefft VERSION ${version} LANGUAGES C DESCRIPTION "Autotuned FFTs for OpenCL devices")

# The library needs none of these. Where one is missing, so is the part that needs it.
find_path(FFTW_INCLUDE_DIR fftw3.h)
find_path(CLFFT_INCLUDE_DIR clFFT.h)
find_path(CHECK_INCLUDE_DIR check.h)
set(has_peers OFF)
set(has_test_tools OFF)
if(PROJECT_IS_TOP_LEVEL AND FFTW_INCLUDE_DIR AND CLFFT_INCLUDE_DIR)
  set(has_peers ON)
  if(CHECK_INCLUDE_DIR)
    set(has_test_tools ON)
  endif()
endif()

option(TUNEFFT_BUILD_COMMANDS "Build the tunefft command" ${PROJECT_IS_TOP_LEVEL})
option(TUNEFFT_BUILD_CLFFT "Build libclFFT, the drop-in for clFFT" ${PROJECT_IS_TOP_LEVEL})
option(TUNEFFT_BUILD_CUFFT "Build libcufft, the drop-in for cuFFT (needs no CUDA)" ${PROJECT_IS_TOP_LEVEL})
option(TUNEFFT_BUILD_FFTW "Build libtunefft_fftw (needs no FFTW)" ${PROJECT_IS_TOP_LEVEL})
option(TUNEFFT_BUILD_MPI "Build libtunefft_mpi, if MPI is found" ${PROJECT_IS_TOP_LEVEL})
option(TUNEFFT_BUILD_BENCH "Build tunefft-bench (needs clFFT and FFTW)" ${has_peers})
option(TUNEFFT_BUILD_TESTS "Build tests and examples (needs Check and FFTW)" ${has_test_tools})
option(TUNEFFT_INSTALL "Install what is built, also as part of another project" ON)
option(TUNEFFT_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_UNITY_BUILD OFF) # Our files' static names are not unique.

# Whatever the builder or a parent project asks for, the checks for NaN and the exact tables need
# IEEE arithmetic. And a library that is linked with fast math makes its whole process flush
# subnormals to zero, which no later flag undoes for -Ofast.
string(TOUPPER "CMAKE_C_FLAGS_${CMAKE_BUILD_TYPE}" build_type_flags)
foreach(flags CMAKE_C_FLAGS ${build_type_flags})
  string(REPLACE -Ofast -O3 ${flags} "${${flags}}")
endforeach()
add_compile_options(-ffp-contract=off -fno-fast-math)
add_link_options(-fno-fast-math -fno-unsafe-math-optimizations)

add_compile_definitions(_XOPEN_SOURCE=700 CL_TARGET_OPENCL_VERSION=120)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Wno-missing-field-initializers
                    $<$<BOOL:${TUNEFFT_WERROR}>:-Werror>)

find_package(OpenCL 1.2 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
include(cmake/embed.cmake)
include(cmake/install.cmake)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS kernels/*.cl)
file(GLOB shipped_tables CONFIGURE_DEPENDS tuner/tables/*.tsv)
tunefft_embed(tf_kernel_files "${PROJECT_SOURCE_DIR}/kernels/shared.h"
              "${PROJECT_SOURCE_DIR}/kernels/general/description.h" ${kernel_files})
tunefft_embed(tf_shipped_tables ${shipped_tables})
file(GLOB shipped_models CONFIGURE_DEPENDS tuner/models/*.tsv)
tunefft_embed(tf_shipped_models ${shipped_models})

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/base/*.c src/problem/*.c src/plan/*.c
     src/codegen/*.c src/runtime/*.c tuner/*.c src/host/*.c src/api/*.c)
add_library(tunefft_objects OBJECT ${library_sources} tf_kernel_files.c tf_shipped_tables.c
                                   tf_shipped_models.c)
set_target_properties(tunefft_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                 C_VISIBILITY_PRESET hidden)
target_include_directories(tunefft_objects PUBLIC include src .)
target_link_libraries(tunefft_objects PUBLIC OpenCL::OpenCL SQLite::SQLite3)

add_library(tunefft SHARED $<TARGET_OBJECTS:tunefft_objects>)
add_library(tunefft_static STATIC $<TARGET_OBJECTS:tunefft_objects>)
set_target_properties(tunefft PROPERTIES VERSION ${PROJECT_VERSION}
                                         SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(tunefft_static PROPERTIES OUTPUT_NAME tunefft)
foreach(library tunefft tunefft_static)
  target_include_directories(${library} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(${library} PUBLIC OpenCL::OpenCL PRIVATE SQLite::SQLite3 Threads::Threads m
                                                          ${CMAKE_DL_LIBS})
  add_library(tunefft::${library} ALIAS ${library})
endforeach()

file(GLOB public_headers CONFIGURE_DEPENDS include/*.h include/*.hpp fortran/tunefft.f90)
list(FILTER public_headers EXCLUDE REGEX "_mpi\\.h$")
tunefft_install_library(tunefft NAME tunefft HEADERS ${public_headers} REQUIRES OpenCL
                        STATIC_LIBRARIES -lsqlite3 -lpthread -lm -ldl
                        DESCRIPTION "${PROJECT_DESCRIPTION}")

if(TUNEFFT_BUILD_COMMANDS OR TUNEFFT_BUILD_BENCH OR TUNEFFT_BUILD_TESTS)
  add_subdirectory(src/tools)
endif()
if(TUNEFFT_BUILD_COMMANDS)
  add_subdirectory(src/cli)
endif()
if(TUNEFFT_BUILD_CLFFT)
  add_subdirectory(src/clfft)
endif()
if(TUNEFFT_BUILD_CUFFT AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(src/cufft)
endif()
if(TUNEFFT_BUILD_FFTW)
  add_subdirectory(src/fftw)
endif()
if(TUNEFFT_BUILD_MPI)
  find_package(MPI 3.0 COMPONENTS C)
  if(MPI_C_FOUND)
    add_subdirectory(src/mpi)
  endif()
endif()
if(CMAKE_Fortran_COMPILER_LOADED AND NOT PROJECT_IS_TOP_LEVEL)
  add_subdirectory(fortran)
endif()
if(TUNEFFT_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(TUNEFFT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TUNEFFT_INSTALL)
  include(cmake/package.cmake)
endif()
if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(python)
endif()
