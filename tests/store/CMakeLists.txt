tunefft_add_suite(store
                  SOURCES main.c fixture.c faults.c cache_test.c faults_test.c locks_test.c
                          sharing_test.c shipped_test.c store_test.c table_test.c transfer_test.c
                          transform_test.c
                  LIBRARIES tunefft_test_support tunefft_static SQLite::SQLite3)
target_include_directories(test-store PRIVATE ${core_headers})
