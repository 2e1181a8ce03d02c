# A host that is built as game engines are, with every installed header but the test kit's.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernel/*.h
     ${PROJECT_SOURCE_DIR}/operators/*.h ${PROJECT_SOURCE_DIR}/plugins/*.h)
list(FILTER headers INCLUDE REGEX "/include/arris/")
list(FILTER headers EXCLUDE REGEX "_macros\\.h$")
list(TRANSFORM headers REPLACE "^.*/include/(arris/.*)$" "#include <\\1>\n")
string(JOIN "" includes ${headers})
file(CONFIGURE OUTPUT every_header.h CONTENT "${includes}")

find_package(Boost REQUIRED CONFIG)
add_executable(engine_host engine_host.cpp)
arris_set_options(engine_host)
target_compile_options(engine_host PRIVATE -O0 -fno-exceptions)
target_include_directories(engine_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(engine_host PRIVATE arris::plugins Boost::headers)
add_test(NAME Engine.runs_without_exceptions_beside_its_macros COMMAND engine_host)
set_tests_properties(Engine.runs_without_exceptions_beside_its_macros PROPERTIES LABELS unit)
