find_package(Boost REQUIRED CONFIG)
find_package(Eigen3 REQUIRED NO_MODULE)
find_path(ARRIS_GLM_INCLUDE_DIR glm/vec3.hpp REQUIRED)

arris_add_tests(kernel LIBRARIES arris::kernel Eigen3::Eigen Boost::headers)
target_include_directories(kernel_tests SYSTEM PRIVATE ${ARRIS_GLM_INCLUDE_DIR})
# The validator's tests break links, which no public call can do.
target_include_directories(kernel_tests PRIVATE ${PROJECT_SOURCE_DIR}/kernel/src)

if(ARRIS_FETCHED)
  # RapidCheck is not among what is fetched.
  set_source_files_properties(edits/random_edit_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
  return()
endif()
find_package(rapidcheck REQUIRED)
target_link_libraries(kernel_tests PRIVATE rapidcheck)
# Thousands of edits, each followed by a check of every handle, are slow unoptimised.
set_source_files_properties(edits/random_edit_test.cpp PROPERTIES COMPILE_OPTIONS -O1)
