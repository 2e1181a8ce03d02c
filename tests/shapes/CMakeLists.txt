find_package(Boost REQUIRED CONFIG)
arris_add_tests(shapes LIBRARIES arris::operators arris::io Boost::headers)
add_dependencies(shapes_tests arris_program planet)
