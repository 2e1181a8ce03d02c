find_package(nlohmann_json REQUIRED)

arris_add_tests(io LIBRARIES absl::strings nlohmann_json::nlohmann_json)
target_sources(io_tests PRIVATE ../fuzz/check_file.cpp ../fuzz/check_steps.cpp)
