# Ways in which FFT libraries and drivers are known to go wrong, where no other suite has the case.

tunefft_add_suite(known-faults-sizes SOURCES sizes_test.c LIBRARIES tunefft_test_harness)
tunefft_add_test(known-faults-sizes-full COMMAND test-known-faults-sizes LABELS full
                 ENVIRONMENT TUNEFFT_TEST_FULL=1 TIMEOUT 7200)

# Replacing OpenCL's functions needs the dynamic linker of Linux.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  tunefft_add_suite(known-faults-drivers SOURCES drivers_test.c disguise.c
                    LIBRARIES tunefft_test_harness ${CMAKE_DL_LIBS})
endif()

find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
find_program(TUNEFFT_CLANG clang-14)
if(TUNEFFT_CLANG AND TUNEFFT_BUILD_COMMANDS)
  tunefft_add_test(known-faults-sources
                   COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_kernel_sources.py"
                   ENVIRONMENT "TUNEFFT_PROGRAM=$<TARGET_FILE:tunefft_command>")
endif()
