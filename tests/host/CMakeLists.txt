# Tests of tunefft_host.h.

foreach(suite arrays cache)
  tunefft_add_suite(host-${suite} SOURCES ${suite}_test.c host_case.c
                    LIBRARIES tunefft_test_harness TIMEOUT 1800)
endforeach()
tunefft_add_test(host-arrays-full COMMAND test-host-arrays LABELS full
                 ENVIRONMENT TUNEFFT_TEST_FULL=1 TIMEOUT 7200)
