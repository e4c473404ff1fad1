# The launcher for CUDA and HIP, and pointers on an OpenCL queue.

tunefft_add_suite(native-svm SOURCES svm_test.c LIBRARIES tunefft_test_support tunefft ${CMAKE_DL_LIBS})

tunefft_embed(ptx_samples "${CMAKE_CURRENT_SOURCE_DIR}/chain.ptx"
              "${CMAKE_CURRENT_SOURCE_DIR}/grid.ptx")
tunefft_add_suite(native-ptx SOURCES ptx_test.c ptx_samples.c LIBRARIES tunefft_static)
target_include_directories(test-native-ptx PRIVATE ${core_headers})
find_program(PTXAS ptxas)
if(PTXAS)
  target_compile_definitions(test-native-ptx PRIVATE PTXAS="${PTXAS}")
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  tunefft_add_suite(native-calls SOURCES calls_test.c double.c ../known_faults/disguise.c
                    LIBRARIES tunefft_static ${CMAKE_DL_LIBS})
  target_include_directories(test-native-calls PRIVATE ${core_headers})
  foreach(function tf_open_library tf_find_function tf_opencl_compile tf_try_each)
    target_link_options(test-native-calls PRIVATE LINKER:--wrap=${function})
  endforeach()
endif()

# This needs NVIDIA's toolkit to build, and is skipped where there is no GPU.
find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cudart_static)
  tunefft_add_suite(native-gpu SOURCES gpu_test.c
                    LIBRARIES tunefft CUDA::cudart_static ${CMAKE_DL_LIBS})
endif()
