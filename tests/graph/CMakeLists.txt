find_package(Boost REQUIRED CONFIG)

arris_add_tests(graph LIBRARIES arris::operators Boost::headers)
