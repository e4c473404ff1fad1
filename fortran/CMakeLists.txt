# The Fortran modules, for a parent project that has enabled Fortran.

set_directory_properties(PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "") # Those above are for C.
include("${PROJECT_SOURCE_DIR}/cmake/fortran.cmake")
tunefft_add_fortran("${CMAKE_CURRENT_SOURCE_DIR}")
