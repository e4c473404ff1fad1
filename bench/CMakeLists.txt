# tunefft-bench. It links FFTW, which is under the GPL, so nothing here is installed as a library.

# What all three benchmarks use: their files, the machine, and FFTW.
file(GLOB common_sources CONFIGURE_DEPENDS common/*.c results/*.c)
add_library(tunefft_bench_common STATIC ${common_sources})
target_include_directories(tunefft_bench_common PUBLIC .)
target_link_libraries(tunefft_bench_common PUBLIC tunefft_tools)
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
target_include_directories(tunefft_bench_common SYSTEM PUBLIC "${FFTW_INCLUDE_DIR}")
foreach(name fftw3f_threads fftw3_threads fftw3l_threads fftw3f fftw3 fftw3l)
  set(names ${name})
  if(WIN32) # There the threads are often part of each library.
    string(REPLACE _threads "" whole ${name})
    list(APPEND names ${whole} ${whole}-3)
  endif()
  find_library(${name}_LIBRARY NAMES ${names} REQUIRED)
  target_link_libraries(tunefft_bench_common PUBLIC "${${name}_LIBRARY}")
endforeach()
target_link_libraries(tunefft_bench_common PUBLIC Threads::Threads) # For a static FFTW.

# All but the table of libraries, and the adapters that tests do not need.
file(GLOB core_sources CONFIGURE_DEPENDS job/*.c parent/*.c worker/*.c adapters/*_memory.c)
add_library(tunefft_bench_core STATIC ${core_sources} settings.c adapters/fftw.c adapters/note.c)
target_link_libraries(tunefft_bench_core PUBLIC tunefft_bench_common)

find_path(CLFFT_INCLUDE_DIR clFFT.h REQUIRED)
if(WIN32)
  set(CLFFT_LIBRARY clFFT.dll)
  set(library_files CLFFT_FILE="clFFT.dll" MKL_FILE="mkl_rt.2.dll")
else()
  find_library(CLFFT_LIBRARY clFFT REQUIRED)
  set(library_files CLFFT_FILE="libclFFT.so.2" MKL_FILE="libmkl_rt.so")
endif()
target_compile_definitions(tunefft_bench_core PUBLIC ${library_files})
tunefft_embed(tf_copy_source "${CMAKE_CURRENT_SOURCE_DIR}/adapters/copy.cl")
tunefft_embed(tf_dense_source "${CMAKE_CURRENT_SOURCE_DIR}/adapters/dense.cl")
tunefft_embed(tf_power_source "${CMAKE_CURRENT_SOURCE_DIR}/adapters/power.cl")
add_executable(tunefft-bench main.c adapters/tunefft.c adapters/tunefft_api.c adapters/clfft.c
                             adapters/clfft_api.c adapters/mkl.c adapters/loader.c adapters/copy.c
                             adapters/dense.c tf_copy_source.c tf_dense_source.c tf_power_source.c)
target_include_directories(tunefft-bench SYSTEM PRIVATE "${CLFFT_INCLUDE_DIR}")
target_link_libraries(tunefft-bench PRIVATE tunefft_bench_core)
target_compile_definitions(tunefft-bench PRIVATE "CLFFT_PATH=\"${CLFFT_LIBRARY}\"")
tunefft_install_command(tunefft-bench bench)
tunefft_install_scripts(bench compare plot-sweep plot-trace report)
if(TARGET tunefft_clfft)
  target_compile_definitions(tunefft-bench PRIVATE HAVE_DROPIN)
  add_dependencies(tunefft-bench tunefft_clfft)
endif()

# The search is not cached, so that a VkFFT fetched later replaces the system's.
set(TUNEFFT_VKFFT_DIR "${PROJECT_SOURCE_DIR}/build/vkfft" CACHE PATH
    "A folder with vkFFT.h, which is preferred to the system's")
find_path(vkfft_folder vkFFT.h HINTS "${TUNEFFT_VKFFT_DIR}" NO_CACHE)
if(vkfft_folder AND NOT MSVC)
  message(STATUS "Benchmark: VkFFT from ${vkfft_folder}")
  target_sources(tunefft-bench PRIVATE adapters/vkfft.c)
  target_include_directories(tunefft-bench SYSTEM PRIVATE "${vkfft_folder}")
  target_compile_definitions(tunefft-bench PRIVATE HAVE_VKFFT)
  include(adapters/vkfft_convolution.cmake)
  tunefft_mend_vkfft_convolution(tunefft-bench "${vkfft_folder}")
  # Its headers are a large code generator: slow to optimise, and GCC warns about what it inlines.
  set_source_files_properties(adapters/vkfft.c PROPERTIES COMPILE_OPTIONS
                              "-O1;-g0;$<$<C_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
endif()

add_subdirectory(model)
# The rest relies on the dynamic linker of POSIX.
if(WIN32)
  return()
endif()

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cufft AND TARGET CUDA::cudart_static)
  message(STATUS "Benchmark: cuFFT from CUDA ${CUDAToolkit_VERSION}")
  file(GLOB cuda_sources CONFIGURE_DEPENDS adapters/cuda/*.c)
  target_sources(tunefft-bench PRIVATE ${cuda_sources})
  target_compile_definitions(tunefft-bench PRIVATE HAVE_CUFFT "CUFFT_PATH=\"${CUDA_cufft_LIBRARY}\"")
  target_link_libraries(tunefft-bench PRIVATE CUDA::cudart_static)
  if(TARGET tunefft_cufft)
    add_dependencies(tunefft-bench tunefft_cufft)
  endif()
  add_subdirectory(ragged)
endif()

add_subdirectory(host)
add_subdirectory(slowdown)

if(TARGET tunefft_mpi)
  add_subdirectory(mpi)
endif()
