# Blender's module needs an older NumPy than the other peers.
arris_add_venv(blender_module)

arris_add_tests(uv_oracle ORACLE LIBRARIES arris::plugins arris_peers)
add_dependencies(uv_oracle_tests blender_module)
target_compile_definitions(uv_oracle_tests PRIVATE
  BLENDER_PYTHON="${CMAKE_CURRENT_BINARY_DIR}/venv/bin/python")
