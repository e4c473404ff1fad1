# find_package(tunefft) gives tunefft::tunefft, and tunefft::fftw if that was installed.
# COMPONENTS mpi adds tunefft::mpi.

# FindOpenCL compiles a test, which it cannot do in Fortran.
if(NOT CMAKE_C_COMPILER_LOADED AND NOT CMAKE_CXX_COMPILER_LOADED)
  enable_language(C)
endif()
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
include("${CMAKE_CURRENT_LIST_DIR}/tunefft-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/fftw-targets.cmake" OPTIONAL)
if("mpi" IN_LIST tunefft_FIND_COMPONENTS AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/mpi-targets.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/link_mpi.cmake")
  tunefft_find_mpi()
  if(TARGET MPI::MPI_C OR TARGET MPI::MPI_CXX)
    include("${CMAKE_CURRENT_LIST_DIR}/mpi-targets.cmake")
    tunefft_link_mpi(tunefft::mpi)
  endif()
endif()

foreach(tunefft_component IN LISTS tunefft_FIND_COMPONENTS)
  if(TARGET tunefft::${tunefft_component})
    set(tunefft_${tunefft_component}_FOUND TRUE)
  elseif(tunefft_FIND_REQUIRED_${tunefft_component})
    set(tunefft_FOUND FALSE)
    set(tunefft_NOT_FOUND_MESSAGE
        "The component ${tunefft_component} is not installed, or what it needs was not found.")
  endif()
endforeach()
unset(tunefft_component)
