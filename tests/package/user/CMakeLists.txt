# A user's project. It takes tunefft from GIT_URL if that is set, and else from an installation.
cmake_minimum_required(VERSION 3.21)
project(user C)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(tunefft GIT_REPOSITORY "${GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(tunefft)
else()
  find_package(tunefft REQUIRED)
endif()

add_executable(user first.c)
target_link_libraries(user PRIVATE tunefft::tunefft)
