# A compiled module suits only the compiler that made it, so each project compiles its own.

# Defines tunefft::fortran from the sources in `folder`, and tunefft::fortran_mpi if tunefft::mpi is
# there and MPI has the module mpi_f08.
function(tunefft_add_fortran folder)
  set(modules "${CMAKE_CURRENT_BINARY_DIR}/tunefft-modules")
  if(NOT TARGET tunefft::fortran)
    add_library(tunefft_fortran STATIC "${folder}/tunefft.f90")
    target_link_libraries(tunefft_fortran PUBLIC tunefft::tunefft)
    list(APPEND added fortran)
  endif()
  if(TARGET tunefft::mpi AND NOT TARGET tunefft::fortran_mpi)
    find_package(MPI QUIET COMPONENTS Fortran)
    if(MPI_Fortran_HAVE_F08_MODULE)
      add_library(tunefft_fortran_mpi STATIC "${folder}/tunefft_mpi.f90")
      target_link_libraries(tunefft_fortran_mpi PUBLIC tunefft::fortran tunefft::mpi MPI::MPI_Fortran)
      list(APPEND added fortran_mpi)
    endif()
  endif()
  foreach(name IN LISTS added)
    add_library(tunefft::${name} ALIAS tunefft_${name})
    set_target_properties(tunefft_${name} PROPERTIES Fortran_MODULE_DIRECTORY "${modules}"
                                                     POSITION_INDEPENDENT_CODE ON)
    target_include_directories(tunefft_${name} INTERFACE "${modules}")
  endforeach()
endfunction()
