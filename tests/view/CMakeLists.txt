find_package(nlohmann_json REQUIRED)

arris_add_tests(view LIBRARIES arris::io arris::operators nlohmann_json::nlohmann_json)
