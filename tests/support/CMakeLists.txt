if(WIN32)
  set(system system_windows.cpp)
  set_source_files_properties(${system} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  set(system system_posix.cpp)
endif()
add_library(arris_test_support STATIC jobs.cpp paths.cpp patterns.cpp program.cpp ${system})
arris_set_options(arris_test_support)
set_source_files_properties(patterns.cpp PROPERTIES COMPILE_OPTIONS ${ARRIS_UNOPTIMIZED})
target_include_directories(arris_test_support PUBLIC ..)
target_link_libraries(arris_test_support PUBLIC arris::testing)
target_compile_definitions(arris_test_support PRIVATE
  ARRIS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ARRIS_BINARY_DIR="${PROJECT_BINARY_DIR}"
  ARRIS_PROGRAM_SUFFIX="${CMAKE_EXECUTABLE_SUFFIX}"
  ARRIS_PLUGIN_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}"
  ARRIS_EMULATOR="${CMAKE_CROSSCOMPILING_EMULATOR}"
  ARRIS_MESHES_DIR="${ARRIS_MESHES_DIR}")
