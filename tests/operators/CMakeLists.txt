find_package(TBB REQUIRED)

arris_add_tests(operators LIBRARIES arris::operators arris::io hwy::hwy TBB::tbb)
