find_package(Boost REQUIRED CONFIG)

arris_add_plugin(distance distance.cpp)
target_link_libraries(distance PRIVATE Boost::headers)
