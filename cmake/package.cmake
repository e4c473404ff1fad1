# What find_package(tunefft) reads, and the .deb that `cpack` builds.

include(CMakePackageConfigHelpers)
write_basic_package_version_file(tunefft-config-version.cmake COMPATIBILITY SameMajorVersion)
file(RELATIVE_PATH headers_from_package "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/tunefft"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/tunefft-config.cmake.in package/tunefft-config.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/tunefft-config.cmake" cmake/link_mpi.cmake
              cmake/fortran.cmake
              "${PROJECT_BINARY_DIR}/tunefft-config-version.cmake"
        DESTINATION "${TUNEFFT_PACKAGE_DIR}" COMPONENT tunefft)

# Its users need SQLite's development files, so it has an export of its own.
install(TARGETS tunefft_static EXPORT static-targets COMPONENT static
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT static-targets NAMESPACE tunefft:: DESTINATION "${TUNEFFT_PACKAGE_DIR}"
        COMPONENT static)

# The folder for documents and the one configuration of CPack belong to the top project.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
install(FILES LICENSE README.md CHANGELOG.md
        DESTINATION "${CMAKE_INSTALL_DOCDIR}" COMPONENT tunefft)
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}" COMPONENT tunefft)

# The package leaves out the benchmarks, which link FFTW and so fall under the GPL, and the MPI
# library, which only suits the MPI that it was built with.
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
list(REMOVE_ITEM CPACK_COMPONENTS_ALL bench mpi)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tunefft authors")
set(CPACK_PACKAGE_DESCRIPTION
    "The library, its headers, the tunefft command, and the interfaces for clFFT, cuFFT and FFTW programs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-opencl-dev | opencl-dev, pocl-opencl-icd | opencl-icd")
include(CPack)
