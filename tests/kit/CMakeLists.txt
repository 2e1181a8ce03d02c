find_package(GTest REQUIRED CONFIG)

arris_add_library(testing STATIC)
target_link_libraries(arris_testing PUBLIC arris::plugins GTest::gmock)

