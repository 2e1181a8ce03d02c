find_package(GTest REQUIRED CONFIG)

arris_add_library(testing STATIC)
target_link_libraries(arris_testing PUBLIC arris::plugins GTest::gmock)
# The suite calls operators as the pipeline does, but without its safety net.
target_include_directories(arris_testing PRIVATE ${PROJECT_SOURCE_DIR}/plugins/src)
