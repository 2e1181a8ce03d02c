arris_add_plugin(twist twist.cpp)
