# The library inside the Python package. It is linked once more, without a version in its name,
# because a wheel cannot hold symbolic links.

add_library(tunefft_python MODULE $<TARGET_OBJECTS:tunefft_objects>)
target_link_libraries(tunefft_python PRIVATE OpenCL::OpenCL SQLite::SQLite3 Threads::Threads m)
set_target_properties(tunefft_python PROPERTIES OUTPUT_NAME tunefft SUFFIX .so
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
install(TARGETS tunefft_python LIBRARY DESTINATION tunefft COMPONENT python)
