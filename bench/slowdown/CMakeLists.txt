# A known regression, with which to try scripts/compare on a machine. It is not installed.
add_library(tunefft_slowdown MODULE slowdown.c)
target_link_libraries(tunefft_slowdown PRIVATE tunefft ${CMAKE_DL_LIBS})
set_target_properties(tunefft_slowdown PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                  "${CMAKE_CURRENT_BINARY_DIR}")
