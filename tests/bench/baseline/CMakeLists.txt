# Builds the timed calls, and the program, from the tree of release 0.1 in ARRIS_SOURCE.
cmake_minimum_required(VERSION 3.25)
project(arris_baseline LANGUAGES CXX)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(ARRIS_BUILD_PROGRAM ON CACHE BOOL "")
add_subdirectory(${ARRIS_SOURCE} arris)

add_executable(arris_timed_call timed_call.cpp)
arris_set_options(arris_timed_call)
target_include_directories(arris_timed_call PRIVATE ../..)
target_link_libraries(arris_timed_call PRIVATE arris::operators arris::io)
