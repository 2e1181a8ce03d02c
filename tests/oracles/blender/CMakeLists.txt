arris_add_tests(blender ORACLE LIBRARIES arris::plugins arris_peers)
target_compile_definitions(blender_tests PRIVATE ARRIS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
