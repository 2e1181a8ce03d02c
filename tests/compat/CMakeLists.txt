find_package(Boost REQUIRED CONFIG)

arris_add_plugin(compat_plugin plugin.cpp)
arris_add_plugin(compat-linked STATIC plugin.cpp)
add_executable(compat_program host.cpp kernel.cpp libraries.cpp)
target_link_libraries(compat_program PRIVATE
  arris::kernel arris::operators arris::io arris::plugins arris::testing compat-linked
  Boost::headers)
add_dependencies(compat_program compat_plugin)
foreach(target compat_plugin compat-linked compat_program)
  arris_set_options(${target})
  target_compile_options(${target} PRIVATE -O0)
endforeach()

set(plugin_and_steps $<TARGET_FILE:compat_plugin> ${CMAKE_CURRENT_SOURCE_DIR}/rough.steps)
add_test(NAME Compat.Program COMMAND compat_program ${plugin_and_steps})
add_test(NAME Compat.Commands COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/commands.sh
                                      $<TARGET_FILE:arris::program> ${plugin_and_steps})
set_tests_properties(Compat.Program Compat.Commands PROPERTIES LABELS unit)
