find_package(Boost REQUIRED CONFIG)

arris_add_tests(operators LIBRARIES Boost::headers hwy::hwy)
arris_test_with_tbb(operators_tests)
add_dependencies(operators_tests spike)
