# Each way to get tunefft into a program of the user's, tried outside the checkout.

tunefft_add_test(package-headers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/headers"
                                         "${PROJECT_SOURCE_DIR}")

if(NOT TUNEFFT_INSTALL OR NOT TUNEFFT_BUILD_COMMANDS OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()
set(components)
foreach(component fftw mpi)
  if(TARGET tunefft_${component})
    list(APPEND components ${component})
  endif()
endforeach()

foreach(way prefix deb git cplusplus fortran fftw-mpi)
  tunefft_add_test(package-${way} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/try" ${way}
                   "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" "${CMAKE_INSTALL_LIBDIR}"
                   ${components} ENVIRONMENT ${mpi_environment} OMPI_MCA_ess_singleton_isolated=1)
  # Installing writes a manifest into the build folder.
  set_tests_properties(package-${way} PROPERTIES RESOURCE_LOCK build_folder SKIP_RETURN_CODE 77)
endforeach()
