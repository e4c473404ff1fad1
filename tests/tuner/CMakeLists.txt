# The faults come from replacing OpenCL's functions, which needs the dynamic linker of Linux.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  tunefft_add_suite(tuner SOURCES tuner_test.c faulty_driver.c observed_search.c
                    LIBRARIES tunefft_test_harness ${CMAKE_DL_LIBS} TIMEOUT 300)
endif()

tunefft_add_suite(tuner-kinds SOURCES kinds_test.c LIBRARIES tunefft_static)
target_include_directories(test-tuner-kinds PRIVATE .. ${core_headers})

foreach(suite twins workbench)
  tunefft_add_suite(tuner-${suite} SOURCES ${suite}_test.c ../transforms/harness.c
                    LIBRARIES tunefft_test_support tunefft_static)
  target_include_directories(test-tuner-${suite} PRIVATE .. ${core_headers})
endforeach()
tunefft_add_test(tuner-twins-full COMMAND test-tuner-twins LABELS full
                 ENVIRONMENT TUNEFFT_TEST_FULL=1 TIMEOUT 7200)
