# Install rules. Nothing that is installed names the prefix, so it can be moved.

include(GNUInstallDirs)

set(TUNEFFT_PACKAGE_DIR "${CMAKE_INSTALL_LIBDIR}/cmake/tunefft")
if(APPLE)
  set(TUNEFFT_ORIGIN @loader_path)
else()
  set(TUNEFFT_ORIGIN $ORIGIN)
endif()
file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set(TUNEFFT_COMMAND_RPATH "${TUNEFFT_ORIGIN}/${libraries}")

# A parent project installs our libraries along with its programs, and installing takes away the
# run path by which those found them. So each program that sets none gets this one.
function(tunefft_lend_run_path target run_path)
  if(PROJECT_IS_TOP_LEVEL OR WIN32 OR CMAKE_SKIP_RPATH OR CMAKE_SKIP_INSTALL_RPATH)
    return()
  endif()
  set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
  set(needs_one "$<AND:${is_program},$<STREQUAL:$<TARGET_PROPERTY:INSTALL_RPATH>,>>")
  # The linker reads it from a file, since CMake garbles a dollar sign in link options.
  set(options "${CMAKE_CURRENT_BINARY_DIR}/${target}.rpath")
  file(WRITE "${options}" "-rpath \"${run_path}\"\n")
  target_link_options(${target} INTERFACE "$<BUILD_INTERFACE:$<${needs_one}:LINKER:@${options}>>")
endfunction()

# tunefft_install_library(TARGET NAME name DESCRIPTION text HEADERS file...
#                         [HEADER_FOLDER folder] [REQUIRES module...] [STATIC_LIBRARIES flag...])
#
# Installs a shared library as the component `name`, with the CMake target tunefft::name and the
# pkg-config module tunefft-name (or just tunefft), which requires those other modules. Its public
# include folders must be inside $<BUILD_INTERFACE:...>.
function(tunefft_install_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;DESCRIPTION;HEADER_FOLDER" "HEADERS;REQUIRES;STATIC_LIBRARIES")
  if(NOT TUNEFFT_INSTALL)
    return()
  endif()
  string(JOIN / headers "${CMAKE_INSTALL_INCLUDEDIR}" ${arg_HEADER_FOLDER})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${arg_NAME}
                                             INSTALL_RPATH "${TUNEFFT_ORIGIN}")
  tunefft_lend_run_path(${target} "${TUNEFFT_COMMAND_RPATH}")
  install(TARGETS ${target} EXPORT ${arg_NAME}-targets COMPONENT ${arg_NAME}
          INCLUDES DESTINATION "${headers}")
  install(FILES ${arg_HEADERS} DESTINATION "${headers}" COMPONENT ${arg_NAME})
  install(EXPORT ${arg_NAME}-targets NAMESPACE tunefft:: DESTINATION "${TUNEFFT_PACKAGE_DIR}"
          COMPONENT ${arg_NAME})

  string(JOIN / full_headers "${CMAKE_INSTALL_FULL_INCLUDEDIR}" ${arg_HEADER_FOLDER})
  file(RELATIVE_PATH headers_from_libdir "${CMAKE_INSTALL_FULL_LIBDIR}" "${full_headers}")
  string(REPLACE "_" "-" module ${target})
  list(JOIN arg_REQUIRES ", " requires)
  list(JOIN arg_STATIC_LIBRARIES " " static_libraries)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in" ${module}.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${module}.pc" COMPONENT ${arg_NAME}
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# tunefft_install_command(TARGET COMPONENT)
function(tunefft_install_command target component)
  if(TUNEFFT_INSTALL)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "${TUNEFFT_COMMAND_RPATH}")
    install(TARGETS ${target} COMPONENT ${component})
  endif()
endfunction()

# tunefft_install_scripts(COMPONENT NAME...)
#
# Installs scripts/NAME beside the modules that it imports, and a link tunefft-NAME as a command.
function(tunefft_install_scripts component)
  if(NOT TUNEFFT_INSTALL)
    return()
  endif()
  set(folder "${CMAKE_INSTALL_DATADIR}/tunefft")
  file(RELATIVE_PATH from_commands "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/tunefft")
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/scripts/benchlib" DESTINATION "${folder}"
          COMPONENT ${component} FILES_MATCHING PATTERN "*.py" PATTERN __pycache__ EXCLUDE)
  foreach(name ${ARGN})
    set(link "${CMAKE_CURRENT_BINARY_DIR}/tunefft-${name}")
    install(PROGRAMS "${PROJECT_SOURCE_DIR}/scripts/${name}" DESTINATION "${folder}"
            COMPONENT ${component})
    if(NOT WIN32)
      file(CREATE_LINK "${from_commands}/${name}" "${link}" SYMBOLIC)
      install(FILES "${link}" DESTINATION "${CMAKE_INSTALL_BINDIR}" COMPONENT ${component})
    endif()
  endforeach()
endfunction()
