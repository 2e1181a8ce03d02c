arris_add_tests(conformance)

file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/plugins/examples
     ${PROJECT_SOURCE_DIR}/plugins/examples/*/CMakeLists.txt)
list(TRANSFORM examples REPLACE "/CMakeLists.txt" "")
add_dependencies(conformance_tests ${examples})
list(TRANSFORM examples REPLACE ".+" "\"\\0\"")
list(JOIN examples "," examples)
target_compile_definitions(conformance_tests PRIVATE ARRIS_EXAMPLES=${examples})
