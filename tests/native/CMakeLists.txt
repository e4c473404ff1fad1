# The launcher for CUDA and HIP, pointers on an OpenCL queue, and the queue that serves all three.

tunefft_add_suite(native-svm SOURCES svm_test.c LIBRARIES tunefft_test_support tunefft ${CMAKE_DL_LIBS})
tunefft_add_suite(native-queue SOURCES queue_test.c LIBRARIES tunefft)

tunefft_embed(ptx_samples "${CMAKE_CURRENT_SOURCE_DIR}/chain.ptx"
              "${CMAKE_CURRENT_SOURCE_DIR}/grid.ptx")
tunefft_add_suite(native-ptx SOURCES ptx_test.c ptx_samples.c LIBRARIES tunefft_static)
target_include_directories(test-native-ptx PRIVATE ${core_headers})
find_program(PTXAS ptxas)
if(PTXAS)
  target_compile_definitions(test-native-ptx PRIVATE PTXAS="${PTXAS}")
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(tunefft_double OBJECT double.c double_programs.c ../known_faults/disguise.c)
  target_include_directories(tunefft_double PUBLIC .. ${core_headers})
  target_link_libraries(tunefft_double PUBLIC tunefft_static ${CMAKE_DL_LIBS})
  foreach(function tf_open_library tf_find_function tf_opencl_compile tf_try_each)
    target_link_options(tunefft_double INTERFACE LINKER:--wrap=${function})
  endforeach()
  tunefft_add_suite(native-calls SOURCES calls_test.c ../faults/fault.c
                    LIBRARIES tunefft_double tunefft_test_heap)
endif()

# This needs NVIDIA's toolkit to build, and is skipped where there is no GPU.
find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cudart_static)
  tunefft_add_suite(native-gpu SOURCES gpu_test.c
                    LIBRARIES tunefft CUDA::cudart_static ${CMAKE_DL_LIBS})
endif()
