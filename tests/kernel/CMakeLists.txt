find_package(Boost REQUIRED CONFIG)
find_package(rapidcheck REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(glm REQUIRED)

arris_add_tests(kernel LIBRARIES arris::kernel rapidcheck Eigen3::Eigen glm::glm Boost::headers)
# The validator's tests break links, which no public call can do.
target_include_directories(kernel_tests PRIVATE ${PROJECT_SOURCE_DIR}/kernel/src)
# Thousands of edits, each followed by a check of every handle, are slow unoptimised.
set_source_files_properties(edits/random_edit_test.cpp PROPERTIES COMPILE_OPTIONS -O1)
