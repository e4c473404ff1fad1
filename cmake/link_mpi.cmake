# Gives the users of tunefft::mpi an MPI for the languages of their own project. It serves both an
# installation and a build inside another project.

# Defines MPI::MPI_C and MPI::MPI_CXX, as far as the language is enabled and has an MPI.
macro(tunefft_find_mpi)
  foreach(tunefft_language C CXX)
    if(CMAKE_${tunefft_language}_COMPILER_LOADED AND NOT TARGET MPI::MPI_${tunefft_language})
      find_package(MPI QUIET COMPONENTS ${tunefft_language})
    endif()
  endforeach()
endmacro()

function(tunefft_link_mpi target)
  foreach(mpi MPI::MPI_C MPI::MPI_CXX)
    if(TARGET ${mpi})
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
                                                    "$<BUILD_INTERFACE:${mpi}>")
    endif()
  endforeach()
  # In C++, mpi.h brings in bindings that need a library of their own. They are left out where that
  # was never found, as in a project that enables C++ only after it has found us.
  if(NOT TARGET MPI::MPI_CXX)
    set(lacks_library "$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<TARGET_EXISTS:MPI::MPI_CXX>>>")
    foreach(macro OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
                                                    "$<BUILD_INTERFACE:$<${lacks_library}:${macro}>>")
    endforeach()
  endif()
endfunction()
