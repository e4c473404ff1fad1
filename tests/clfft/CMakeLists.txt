# Tests of libclFFT.so.2. Those in C are about handles, errors and lifetimes. Those in Python check
# values, and run Debian's own clients and the real clFFT.

if(NOT TARGET tunefft_clfft OR NOT CMAKE_SYSTEM_NAME MATCHES "Linux|Windows")
  return()
endif()

# The packaging test builds it too, in each way that a user would.
add_executable(clfft-test-client client/client.c)
target_link_libraries(clfft-test-client PRIVATE tunefft_clfft)
set_target_properties(clfft-test-client PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                   "${PROJECT_BINARY_DIR}/tests/bin")

if(WIN32)
  return()
endif()

tunefft_add_suite(clfft-interface
                  SOURCES main.c fixture.c settings_test.c refusals_test.c lifetime_test.c
                          queues_test.c environment_test.c
                  LIBRARIES tunefft_clfft tunefft tunefft_test_driver)

# The system's Python comes first, since the system's packages bring NumPy, PyOpenCL and gpyfft.
find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
find_library(CLFFT_LIBRARY clFFT)
if(NOT CLFFT_LIBRARY)
  message(STATUS "There is no clFFT, so the drop-in gets only the tests in C")
  return()
endif()
set(places "DROPIN=$<TARGET_FILE:tunefft_clfft>" "REAL_CLFFT=${CLFFT_LIBRARY}"
           "BUILD_FOLDER=${PROJECT_BINARY_DIR}" "CMAKE=${CMAKE_COMMAND}" "CC=${CMAKE_C_COMPILER}"
           "CFLAGS=${CMAKE_C_FLAGS}" "INSTALLS=$<BOOL:${TUNEFFT_INSTALL}>")
foreach(part transforms callbacks differential packaging gpyfft client ufo)
  tunefft_add_test(clfft-${part} ENVIRONMENT ${places}
                   COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py")
endforeach()
tunefft_add_test(clfft-differential-full LABELS full TIMEOUT 7200
                 ENVIRONMENT ${places} TUNEFFT_TEST_FULL=1
                 COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_differential.py")
