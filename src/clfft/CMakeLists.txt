# libclFFT.so.2. It and its headers get folders of their own, both here and when installed, so that
# they never stand in for the system's unasked.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(STRINGS include/clFFT.version.h version_lines REGEX "^#define clfftVersion")
string(REGEX MATCHALL "[0-9]+" clfft_version "${version_lines}")
list(GET clfft_version 0 clfft_major)
list(JOIN clfft_version "." clfft_version)

set(built "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/clfft")
set(installed "${CMAKE_INSTALL_LIBDIR}/tunefft/clfft")
set(headers include/clFFT.h include/clFFT.version.h)
if(WIN32)
  set(library_file clFFT.dll)
  set(import_file ${CMAKE_IMPORT_LIBRARY_PREFIX}clFFT${CMAKE_IMPORT_LIBRARY_SUFFIX})
elseif(APPLE)
  set(origin @loader_path)
  set(library_file libclFFT.${clfft_major}.dylib)
else()
  set(origin $ORIGIN)
  set(library_file libclFFT.so.${clfft_major})
endif()

add_library(tunefft_clfft SHARED bake.c callbacks.c contexts.c dump.c enqueue.c getters.c library.c
                                 plans.c problem.c process_exit.c registry.c setters.c status.c)
target_include_directories(tunefft_clfft PUBLIC include)
target_link_libraries(tunefft_clfft PUBLIC OpenCL::OpenCL PRIVATE tunefft tunefft_base)
# libtunefft is one folder up when built, and two when installed. One run path serves both, since
# CMake would pad a second with empty entries, which mean the current folder.
set_target_properties(tunefft_clfft PROPERTIES
  OUTPUT_NAME clFFT SOVERSION ${clfft_major} C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "${built}" RUNTIME_OUTPUT_DIRECTORY "${built}"
  ARCHIVE_OUTPUT_DIRECTORY "${built}"
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${origin}/..;${origin}/../..")
if(WIN32)
  set_target_properties(tunefft_clfft PROPERTIES PREFIX "")
  tunefft_find_names(functions "\nCLFFTAPI[^(]*[ \n](clfft[A-Za-z]+)\\(" include/clFFT.h plans.c)
  # By the last, the benchmark tells this library from the real one.
  tunefft_export(tunefft_clfft ${functions} "tunefft_version=tunefft.tunefft_version PRIVATE")
endif()

function(write_package_files folder headers_from_library)
  configure_file(clFFT.pc.in "${folder}/pkgconfig/clFFT.pc" @ONLY)
  configure_file(clFFTConfig.cmake.in "${folder}/clFFTConfig.cmake" @ONLY)
  write_basic_package_version_file("${folder}/clFFTConfigVersion.cmake" VERSION ${clfft_version}
                                   COMPATIBILITY SameMajorVersion)
endfunction()

write_package_files("${built}" include)
foreach(header IN LISTS headers)
  configure_file(${header} "${built}/${header}" COPYONLY)
endforeach()

if(NOT TUNEFFT_INSTALL)
  return()
endif()
file(RELATIVE_PATH installed_headers "${CMAKE_INSTALL_FULL_LIBDIR}/tunefft/clfft"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}/tunefft/clfft")
write_package_files("${CMAKE_CURRENT_BINARY_DIR}/package" "${installed_headers}")
tunefft_lend_run_path(tunefft_clfft "${TUNEFFT_COMMAND_RPATH}/tunefft/clfft")
install(TARGETS tunefft_clfft DESTINATION "${installed}" COMPONENT clfft)
install(DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/package/" DESTINATION "${installed}" COMPONENT clfft)
install(FILES ${headers} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/tunefft/clfft" COMPONENT clfft)
