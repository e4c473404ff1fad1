tunefft_add_suite(planner-lengths SOURCES lengths_test.c profiles.c LIBRARIES tunefft_static)
tunefft_add_suite(planner-device SOURCES device_test.c profiles.c
                  LIBRARIES tunefft_test_support tunefft_static)
tunefft_add_suite(planner-recipes SOURCES recipes_test.c
                  LIBRARIES tunefft_test_support tunefft_static)
tunefft_add_suite(planner-keys SOURCES keys_test.c LIBRARIES tunefft_static)
foreach(suite lengths device recipes keys)
  target_include_directories(test-planner-${suite} PRIVATE .. ${core_headers})
endforeach()

foreach(suite lengths recipes)
  tunefft_add_test(planner-${suite}-full COMMAND test-planner-${suite} LABELS full
                   ENVIRONMENT TUNEFFT_TEST_FULL=1 TIMEOUT 7200)
endforeach()
