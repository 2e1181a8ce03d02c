find_package(TBB REQUIRED)

arris_add_tests(operators LIBRARIES arris::operators arris::io TBB::tbb)
