# The tests of other folders use this shim too.
add_library(tunefft_test_driver OBJECT fault.c driver_commands.c driver_objects.c driver_queries.c)
target_include_directories(tunefft_test_driver PUBLIC .. "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(tunefft_test_driver PUBLIC OpenCL::OpenCL ${CMAKE_DL_LIBS})

# Replacing malloc() takes the linkers of Linux.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

# The shim leaves the linker no reason to keep the loader.
target_link_options(tunefft_test_driver INTERFACE LINKER:--no-as-needed)

# It replaces the heap of all that is linked into the program, which must also have fault.c.
add_library(tunefft_test_heap OBJECT heap.c)
target_include_directories(tunefft_test_heap PUBLIC ..)
target_link_libraries(tunefft_test_heap PUBLIC SQLite::SQLite3)
foreach(function malloc calloc realloc strdup strndup free)
  target_link_options(tunefft_test_heap INTERFACE LINKER:--wrap=${function})
endforeach()

add_library(tunefft_fault_support OBJECT sweep.c ../transforms/harness.c)
target_link_libraries(tunefft_fault_support PUBLIC tunefft_test_support tunefft_static tunefft_check)
target_compile_options(tunefft_fault_support
                       PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-gnu-zero-variadic-macro-arguments>)

foreach(suite plans arrays general queue tuning store endurance opencl_rules)
  tunefft_add_suite(faults-${suite} SOURCES ${suite}_test.c
                    LIBRARIES tunefft_test_driver tunefft_test_heap tunefft_fault_support)
  # A scenario names only the fields that it needs.
  target_compile_options(test-faults-${suite} PRIVATE -Wno-missing-field-initializers)
endforeach()
target_link_options(test-faults-arrays PRIVATE LINKER:--wrap=pthread_create)
target_link_options(test-faults-tuning PRIVATE LINKER:--wrap=tf_seconds)
tunefft_add_test(faults-tuning-full COMMAND test-faults-tuning LABELS full
                 ENVIRONMENT TUNEFFT_TEST_FULL=1 TIMEOUT 7200)
