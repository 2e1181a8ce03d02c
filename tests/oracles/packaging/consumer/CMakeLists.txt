# A stranger's project, which gets arris from a git URL if it is given one.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
enable_testing()

if(ARRIS_URL)
  include(FetchContent)
  FetchContent_Declare(arris GIT_REPOSITORY ${ARRIS_URL} GIT_TAG main)
  FetchContent_MakeAvailable(arris)
else()
  find_package(arris ${WANTED_VERSION} REQUIRED ${WANTED_COMPONENTS})
endif()

if(ONLY_KERNEL)
  add_custom_target(uses_kernel ALL)
  add_dependencies(uses_kernel arris::kernel)
  return()
endif()

add_executable(main_job main_job.cpp)
target_link_libraries(main_job PRIVATE arris::plugins)
set_target_properties(main_job PROPERTIES ENABLE_EXPORTS ON)

arris_add_plugin(spike ${SPIKE_SOURCE})
