arris_add_plugin(planet planet.cpp)
