# libtunefft_mpi. Programs that use it take MPI's flags from their own MPI's compiler or module.

file(GLOB mpi_sources CONFIGURE_DEPENDS *.c)
tunefft_embed(tfm_kernel_files "${CMAKE_CURRENT_SOURCE_DIR}/copy_boxes.cl")
add_library(tunefft_mpi SHARED ${mpi_sources} tfm_kernel_files.c)
target_include_directories(tunefft_mpi PRIVATE ..)
add_library(tunefft::mpi ALIAS tunefft_mpi)
target_link_libraries(tunefft_mpi PUBLIC tunefft PRIVATE MPI::MPI_C tunefft_base)
include("${PROJECT_SOURCE_DIR}/cmake/link_mpi.cmake")
tunefft_find_mpi()
tunefft_link_mpi(tunefft_mpi)
set_target_properties(tunefft_mpi PROPERTIES C_VISIBILITY_PRESET hidden VERSION ${PROJECT_VERSION}
                                             SOVERSION ${PROJECT_VERSION_MAJOR})
tunefft_install_library(tunefft_mpi NAME mpi HEADERS "${PROJECT_SOURCE_DIR}/include/tunefft_mpi.h"
                                "${PROJECT_SOURCE_DIR}/fortran/tunefft_mpi.f90"
                        REQUIRES tunefft DESCRIPTION "FFTs across the OpenCL devices of an MPI job")
