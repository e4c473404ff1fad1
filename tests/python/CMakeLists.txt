# The Python package is tested as users get it: built by pip, and installed in an environment.

find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(venv "${CMAKE_CURRENT_BINARY_DIR}/venv")

tunefft_add_test(python-wheel COMMAND "${TUNEFFT_PYTHON}" -B "${here}/install.py" wheel "${venv}")
set_tests_properties(python-wheel PROPERTIES FIXTURES_SETUP python)
tunefft_add_test(python-git-url COMMAND "${TUNEFFT_PYTHON}" -B "${here}/install.py" git)

add_library(tunefft_intel_gpu MODULE intel_gpu.c)
target_include_directories(tunefft_intel_gpu PRIVATE "${PROJECT_SOURCE_DIR}/include")
# It calls the loader only through dlsym(), which must find it all the same.
target_link_options(tunefft_intel_gpu PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--no-as-needed>)
target_link_libraries(tunefft_intel_gpu PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
set_target_properties(tunefft_intel_gpu PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                   "${CMAKE_CURRENT_BINARY_DIR}")

function(add_python_test name)
  tunefft_add_test(python-${name} COMMAND "${venv}/bin/python" -B ${ARGN} ENVIRONMENT
                   "CC=${CMAKE_C_COMPILER}" "CPATH=${OpenCL_INCLUDE_DIRS}" PYOPENCL_NO_CACHE=1
                   "INTEL_GPU=$<TARGET_FILE:tunefft_intel_gpu>")
  set_tests_properties(python-${name} PROPERTIES FIXTURES_REQUIRED python)
endfunction()

# One process for all files lets them share kernels.
set(pytest -m pytest -q -p no:cacheprovider)
file(GLOB test_files CONFIGURE_DEPENDS test_*.py)
add_python_test(package ${pytest} ${test_files})
add_python_test(scipy-quick "${here}/scipy_suite/run.py" --quick)
add_python_test(scipy-full "${here}/scipy_suite/run.py" -n auto --dist worksteal LABELS full
                TIMEOUT 14400)
