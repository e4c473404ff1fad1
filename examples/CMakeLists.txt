# The examples are tests too, and the documents must show the code that is compiled here.

# NAME.cl becomes a header NAME.cl.h, whose macro NAME_CL is the file's text. It is written while
# configuring, so that the linter finds it too.
function(quote_opencl name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.cl)
  file(READ ${name}.cl bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(TOUPPER ${name}_CL macro)
  file(CONFIGURE OUTPUT ${name}.cl.h CONTENT [[#define @macro@ "#line 1 \"@name@.cl\"\n@bytes@"
]] @ONLY)
endfunction()

function(add_example name)
  add_executable(example-${name} ${name}.c ${ARGN})
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cl")
    quote_opencl(${name})
  endif()
  target_include_directories(example-${name} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(example-${name} PRIVATE tunefft m)
  set_target_properties(example-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                   "${CMAKE_CURRENT_BINARY_DIR}")
  tunefft_add_test(example-${name} COMMAND example-${name})
endfunction()

add_example(first)
add_example(spectral)
add_example(layouts layouts_check.c)
add_example(spectrogram)
add_example(poisson)
add_example(blur)
add_example(radar)
add_example(vortex)
add_example(host)
set_tests_properties(example-host PROPERTIES PASS_REGULAR_EXPRESSION "0\\.500-0\\.866i")
set_tests_properties(example-first PROPERTIES PASS_REGULAR_EXPRESSION "bin 1: 0\\.707-0\\.707i")

# It needs nvcc to build, and is skipped where there is no GPU.
find_package(CUDAToolkit QUIET)
if(CUDAToolkit_NVCC_EXECUTABLE AND TARGET CUDA::cudart_static)
  add_custom_command(OUTPUT cuda.o DEPENDS cuda.cu "${PROJECT_SOURCE_DIR}/include/tunefft_cuda.h"
                     COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -c -o cuda.o -Xcompiler -fPIC
                             "-I${PROJECT_SOURCE_DIR}/include"
                             -DCL_TARGET_OPENCL_VERSION=120 "${CMAKE_CURRENT_SOURCE_DIR}/cuda.cu")
  add_executable(example-cuda cuda.o)
  target_link_libraries(example-cuda PRIVATE tunefft CUDA::cudart_static stdc++ m)
  set_target_properties(example-cuda PROPERTIES LINKER_LANGUAGE C RUNTIME_OUTPUT_DIRECTORY
                                                "${CMAKE_CURRENT_BINARY_DIR}")
  tunefft_add_test(example-cuda COMMAND example-cuda)
endif()

set(compare -P "${CMAKE_CURRENT_SOURCE_DIR}/compare_snippets.cmake")
tunefft_add_test(example-in-readme
                 COMMAND "${CMAKE_COMMAND}" "-DDOCUMENT=${PROJECT_SOURCE_DIR}/README.md"
                         "-DEXAMPLE=${CMAKE_CURRENT_SOURCE_DIR}/host" -DWHOLE=ON ${compare})

function(compare_page page example)
  get_filename_component(name ${page} NAME)
  tunefft_add_test(example-in-${name}-page
                   COMMAND "${CMAKE_COMMAND}" "-DDOCUMENT=${PROJECT_SOURCE_DIR}/docs/${page}.md"
                           "-DEXAMPLE=${CMAKE_CURRENT_SOURCE_DIR}/${example}" ${compare})
endfunction()

compare_page(guides/layouts layouts)
compare_page(guides/callbacks spectrogram)
compare_page(guides/real-to-real poisson)
compare_page(guides/convolution blur)
compare_page(guides/spectral spectral)
compare_page(guides/snippets radar)
compare_page(tutorial first)
compare_page(guides/mpi distributed)
