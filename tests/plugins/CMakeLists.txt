set(spike_source ${PROJECT_SOURCE_DIR}/plugins/examples/spike/spike.cpp)

arris_add_plugin(misbehaving fixtures/misbehaving.cpp)
arris_add_plugin(linked-spike STATIC ${spike_source})

# The core operators' own code and declarations, as a stranger would ship them. The map makes the
# plugin call its own copies, and not those in the host's library.
arris_add_plugin(core_operators
  ${PROJECT_SOURCE_DIR}/plugins/builtin/core.cpp $<TARGET_OBJECTS:arris_operators>)
get_target_property(libraries arris_operators LINK_LIBRARIES)
list(FILTER libraries EXCLUDE REGEX BUILD_INTERFACE)  # Those are only headers.
target_link_libraries(core_operators PRIVATE ${libraries})
target_link_options(core_operators PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/fixtures/core_operators.map)

# Its strings differ from the host's, so arris_add_plugin would refuse to link it.
add_library(other_abi MODULE ${spike_source})
set_target_properties(other_abi PROPERTIES PREFIX "")
target_compile_definitions(other_abi PRIVATE _GLIBCXX_USE_CXX11_ABI=0)
target_link_libraries(other_abi PRIVATE arris::plugins)

foreach(fixture misbehaving linked-spike core_operators other_abi)
  arris_set_options(${fixture})
  target_compile_options(${fixture} PRIVATE -O0)
endforeach()

arris_add_tests(plugins LIBRARIES arris::plugins linked-spike)
add_dependencies(plugins_tests spike twist misbehaving core_operators other_abi)
