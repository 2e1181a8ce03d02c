find_package(nlohmann_json REQUIRED)

arris_add_tests(gltf LIBRARIES arris::io arris::operators absl::strings
                               nlohmann_json::nlohmann_json)
