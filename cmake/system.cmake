# What differs between compilers and between operating systems.

# Whatever the builder or a parent project asks for, the checks for NaN and the exact tables need
# IEEE arithmetic. And a library that is linked with fast math makes its whole process flush
# subnormals to zero, which no later flag undoes for -Ofast.
string(TOUPPER "CMAKE_C_FLAGS_${CMAKE_BUILD_TYPE}" build_type_flags)
foreach(flags CMAKE_C_FLAGS ${build_type_flags})
  string(REPLACE -Ofast -O3 ${flags} "${${flags}}")
endforeach()
if(MSVC)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:/fp:precise;/utf-8;/experimental:c11atomics;/W3>")
  set(math_library "")
else()
  add_compile_options(-ffp-contract=off -fno-fast-math)
  add_link_options(-fno-fast-math -fno-unsafe-math-optimizations)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                      -Wmissing-prototypes -Wvla -Wno-missing-field-initializers
                      $<$<BOOL:${TUNEFFT_WERROR}>:-Werror>)
  set(math_library m)
endif()

if(WIN32)
  set(system_folder "${PROJECT_SOURCE_DIR}/src/os/windows")
  add_compile_definitions(WIN32_LEAN_AND_MEAN _USE_MATH_DEFINES _CRT_SECURE_NO_WARNINGS
                          _CRT_NONSTDC_NO_WARNINGS __USE_MINGW_ANSI_STDIO=1)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    add_compile_options(-Wno-float-conversion) # MinGW's own isfinite() draws it.
    add_link_options(-static-libgcc)
  endif()
else()
  set(system_folder "${PROJECT_SOURCE_DIR}/src/os/posix")
  add_compile_definitions(_XOPEN_SOURCE=700)
endif()

# tunefft_find_names(RESULT PATTERN FILE...) lists what the pattern's first group matches.
function(tunefft_find_names result pattern)
  set(names)
  foreach(path IN LISTS ARGN)
    file(READ "${path}" text)
    string(REGEX MATCHALL "${pattern}" found "${text}")
    list(TRANSFORM found REPLACE "${pattern}" "\\1")
    list(APPEND names ${found})
  endforeach()
  list(REMOVE_DUPLICATES names)
  set(${result} ${names} PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

# tunefft_export(TARGET ENTRY...) gives a DLL the entries of a .def file. Marks in the headers would
# also make every program that links the static library export our functions.
function(tunefft_export target)
  list(JOIN ARGN "\n" entries)
  file(CONFIGURE OUTPUT ${target}.def CONTENT "EXPORTS\n${entries}\n")
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${target}.def")
endfunction()
