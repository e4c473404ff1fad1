# The cost model as a program, for scripts/fit-model. It reaches into the library, so it is not
# installed.
add_executable(tunefft-estimate main.c "${PROJECT_SOURCE_DIR}/src/cli/device.c")
target_include_directories(tunefft-estimate PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}")
target_link_libraries(tunefft-estimate PRIVATE tunefft_static)
