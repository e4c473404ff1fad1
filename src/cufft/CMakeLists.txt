# libcufft.so.12. It gets a folder of its own, both here and when installed, so that it never stands
# in for NVIDIA's unasked.

add_library(tunefft_cufft SHARED cache.c execution.c foreign.c handle.c outside.c planning.c
                                 request.c)
target_link_libraries(tunefft_cufft PRIVATE tunefft Threads::Threads ${CMAKE_DL_LIBS})
# Its functions call each other, and must not reach NVIDIA's where those were loaded first.
target_link_options(tunefft_cufft PRIVATE LINKER:-Bsymbolic
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/versions.map")
# libtunefft is one folder up when built, and two when installed.
set_target_properties(tunefft_cufft PROPERTIES
  OUTPUT_NAME cufft SOVERSION 12 C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cufft"
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/..;$ORIGIN/../..")

if(TUNEFFT_INSTALL)
  install(TARGETS tunefft_cufft LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/tunefft/cufft"
          COMPONENT cufft)
endif()
