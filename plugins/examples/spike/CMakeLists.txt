arris_add_plugin(spike spike.cpp)
