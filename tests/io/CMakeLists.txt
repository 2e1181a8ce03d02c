find_package(nlohmann_json REQUIRED)

find_package(TBB REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

arris_add_tests(io LIBRARIES absl::strings nlohmann_json::nlohmann_json TBB::tbb PkgConfig::stb)
target_sources(io_tests PRIVATE ../fuzz/check_file.cpp ../fuzz/check_steps.cpp)
