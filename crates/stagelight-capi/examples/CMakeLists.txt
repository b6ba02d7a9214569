# The examples, against an installed Stagelight. Give its prefix as CMAKE_PREFIX_PATH.
cmake_minimum_required(VERSION 3.16)
project(stagelight-examples LANGUAGES C)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
find_package(stagelight 0.1 REQUIRED)

add_executable(headless headless.c)
target_link_libraries(headless stagelight::stagelight)

add_executable(headless-static headless.c)
target_link_libraries(headless-static stagelight::static)

find_package(SDL2 QUIET)
if(SDL2_FOUND)
  add_executable(window window.c)
  target_link_libraries(window stagelight::stagelight SDL2::SDL2)
endif()
