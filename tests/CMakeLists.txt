# What all tests share. Every folder here that has a CMakeLists.txt is built, and so are the
# examples. Tests with the label `full` are long: `ctest -LE full` leaves them out.

find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW_LONG_DOUBLE REQUIRED IMPORTED_TARGET fftw3l)
pkg_check_modules(CHECK REQUIRED check)

# Check is linked statically where an archive exists, so that the test programs can be copied to a
# machine that has a device but not Check.
add_library(tunefft_check STATIC support/main.c support/runner.c)
target_include_directories(tunefft_check PUBLIC . "${PROJECT_SOURCE_DIR}/include")
target_include_directories(tunefft_check SYSTEM PUBLIC ${CHECK_INCLUDE_DIRS})
target_link_directories(tunefft_check PUBLIC ${CHECK_STATIC_LIBRARY_DIRS})
foreach(library IN LISTS CHECK_STATIC_LIBRARIES)
  if(library MATCHES "^(check|subunit)")
    find_library(${library}_ARCHIVE NAMES lib${library}.a ${library} HINTS ${CHECK_LIBDIR} REQUIRED)
    set(library "${${library}_ARCHIVE}")
  endif()
  target_link_libraries(tunefft_check PUBLIC ${library})
endforeach()
target_link_libraries(tunefft_check PUBLIC Threads::Threads m)

# These get the label `ci`. A plain `scripts/test` leaves them out, to end within 15 minutes on two
# cores. They try the tools, other people's programs and failures, or repeat what other tests do.
set(left_to_ci
    bench.* mpi-bench fuzz package-git python-git-url "clfft-(client|differential|gpyfft|ufo)"
    cli-sweep cli-tune-faults faults-tuning known-faults-.* mpi-faults mpi-random-1
    "planner-(device|lengths|recipes)" "simulated-kernels-(as-cpu|small)" tuner-kinds)
list(JOIN left_to_ci | left_to_ci)

# tunefft_add_test(NAME COMMAND program args... [LABELS ...] [ENVIRONMENT ...] [TIMEOUT seconds])
#
# Adds a CTest test with a TUNEFFT_HOME of its own, so that it neither reads nor changes the
# user's stored data.
function(tunefft_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TIMEOUT" "COMMAND;LABELS;ENVIRONMENT")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 900)
  endif()
  if(name MATCHES "^(${left_to_ci})$" AND NOT full IN_LIST arg_LABELS)
    list(APPEND arg_LABELS ci)
  endif()
  set(home "${PROJECT_BINARY_DIR}/tests/homes/${name}")
  file(MAKE_DIRECTORY "${home}")
  list(PREPEND arg_ENVIRONMENT "TUNEFFT_HOME=${home}" "CK_DEFAULT_TIMEOUT=${arg_TIMEOUT}")
  if(CMAKE_CROSSCOMPILING_EMULATOR)
    list(APPEND arg_ENVIRONMENT "TUNEFFT_EMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}")
  endif()
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${arg_ENVIRONMENT}" LABELS "${arg_LABELS}"
                                          TIMEOUT ${arg_TIMEOUT} SKIP_RETURN_CODE 77)
endfunction()

# tunefft_add_suite(NAME SOURCES ... [LIBRARIES ...] [LABELS ...] [ENVIRONMENT ...] [TIMEOUT s])
#
# Builds a Check program as the target test-NAME, in tests/bin/ of the build folder, and adds it as
# the test NAME. Name `tunefft` or `tunefft_static` among the libraries. The sources define
# add_tests() or main(): see support/runner.h.
function(tunefft_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TIMEOUT" "SOURCES;LIBRARIES;LABELS;ENVIRONMENT")
  add_executable(test-${name} ${arg_SOURCES})
  target_link_libraries(test-${name} PRIVATE ${arg_LIBRARIES} tunefft_check)
  # Check's macros pass no variadic argument in places, which is an extension before C23.
  target_compile_options(test-${name}
                         PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-gnu-zero-variadic-macro-arguments>)
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                "${PROJECT_BINARY_DIR}/tests/bin")
  tunefft_add_test(${name} COMMAND test-${name} LABELS ${arg_LABELS}
                   ENVIRONMENT ${arg_ENVIRONMENT} TIMEOUT ${arg_TIMEOUT})
endfunction()

# For the tests that reach into the library.
set(core_headers "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}")

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt "${PROJECT_SOURCE_DIR}/examples/CMakeLists.txt")
if(WIN32)
  # The others need fork(), LD_PRELOAD or programs of Linux.
  list(FILTER parts INCLUDE REGEX
       "/tests/(clfft|cli|fftw|fusion|host|planner|release|support|system|transforms|tuner)/CMakeLists.txt$")
  target_link_libraries(tunefft_check PUBLIC winpthread) # For Check and the tests alone.
  # MSVC's default stack, which is the smallest.
  target_link_options(tunefft_check PUBLIC LINKER:--stack,1048576)
  # Check's header declares formats of the C library that MinGW replaces.
  target_compile_options(tunefft_check PUBLIC -Wno-format)
endif()
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE relative)
  add_subdirectory("${folder}" "${PROJECT_BINARY_DIR}/${relative}")
endforeach()

# The programs of the tests that `scripts/test-on windows --quick` runs.
if(WIN32)
  add_custom_target(quick-tests)
  add_dependencies(quick-tests tunefft_command tunefft_fftw clfft-test-client test-system-numbers
                   test-system-children test-transforms-complex)
endif()
