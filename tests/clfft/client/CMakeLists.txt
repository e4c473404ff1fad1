# A user's project, which knows nothing of tunefft.
cmake_minimum_required(VERSION 3.21)
project(client LANGUAGES C)

find_package(clFFT 2.12 REQUIRED)
add_executable(client client.c)
target_include_directories(client PRIVATE ${CLFFT_INCLUDE_DIRS})
target_link_libraries(client PRIVATE ${CLFFT_LIBRARIES})
