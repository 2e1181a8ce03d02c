find_package(nlohmann_json REQUIRED)

arris_add_tests(io LIBRARIES absl::strings nlohmann_json::nlohmann_json)
target_sources(io_tests PRIVATE ../fuzz/check_file.cpp ../fuzz/check_steps.cpp)
target_include_directories(io_tests SYSTEM PRIVATE ${ARRIS_STB_INCLUDE_DIR})
arris_test_with_tbb(io_tests)
