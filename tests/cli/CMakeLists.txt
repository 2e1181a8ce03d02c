find_package(nlohmann_json REQUIRED)

arris_add_tests(cli LIBRARIES arris::io nlohmann_json::nlohmann_json)
add_dependencies(cli_tests arris_program spike misbehaving)
