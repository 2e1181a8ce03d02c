add_library(arris_test_support STATIC jobs.cpp paths.cpp program.cpp)
arris_set_options(arris_test_support)
target_include_directories(arris_test_support PUBLIC ..)
target_link_libraries(arris_test_support PUBLIC arris::testing)
target_compile_definitions(arris_test_support PRIVATE
  ARRIS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ARRIS_BINARY_DIR="${PROJECT_BINARY_DIR}"
  ARRIS_MESHES_DIR="${ARRIS_MESHES_DIR}")
