find_package(Boost REQUIRED CONFIG)
find_package(TBB REQUIRED)

arris_add_tests(operators LIBRARIES Boost::headers hwy::hwy TBB::tbb)
add_dependencies(operators_tests spike)
