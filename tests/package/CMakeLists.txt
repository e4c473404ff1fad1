# Each way to get tunefft into a program of the user's, tried outside the checkout.

if(NOT TUNEFFT_INSTALL OR NOT TUNEFFT_BUILD_COMMANDS OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()
set(ways prefix git)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND ways deb)
endif()
foreach(way IN LISTS ways)
  tunefft_add_test(package-${way} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/try" ${way}
                   "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" "${CMAKE_INSTALL_LIBDIR}")
  # Installing writes a manifest into the build folder.
  set_tests_properties(package-${way} PROPERTIES RESOURCE_LOCK build_folder)
endforeach()
