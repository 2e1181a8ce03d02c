arris_add_plugin(scatter scatter.cpp)
