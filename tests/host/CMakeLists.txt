# Tests of tunefft_host.h.

foreach(suite adapt arrays cache)
  tunefft_add_suite(host-${suite} SOURCES ${suite}_test.c
                    LIBRARIES tunefft_test_harness TIMEOUT 1800)
endforeach()
