set(fixtures ${PROJECT_SOURCE_DIR}/tests/support/plugins)
set(spike_source ${PROJECT_SOURCE_DIR}/plugins/examples/spike/spike.cpp)

arris_add_plugin(misbehaving ${fixtures}/misbehaving.cpp)
arris_add_plugin(linked-spike STATIC ${spike_source})

# The core operators' own code and declarations, as a stranger would ship them. The map makes the
# plugin call its own copies, and not those in the host's library.
arris_add_plugin(core_operators ${fixtures}/main_job.cpp $<TARGET_OBJECTS:arris_operators>)
set_target_properties(core_operators PROPERTIES UNITY_BUILD OFF)
foreach(family repair shading refine deform uv)
  set(source ${PROJECT_SOURCE_DIR}/plugins/builtin/${family}.cpp)
  target_sources(core_operators PRIVATE ${source})
  set_property(SOURCE ${source} PROPERTY COMPILE_DEFINITIONS ARRIS_STATIC_PLUGIN=${family})
endforeach()
foreach(helper uv_steps baked_materials scene_space)
  target_sources(core_operators PRIVATE ${PROJECT_SOURCE_DIR}/plugins/src/${helper}.cpp)
endforeach()
target_include_directories(core_operators PRIVATE ${PROJECT_SOURCE_DIR}/plugins/src)
get_target_property(libraries arris_operators LINK_LIBRARIES)
list(FILTER libraries EXCLUDE REGEX "Boost|Eigen|nanoflann")  # Those are only headers.
target_link_libraries(core_operators PRIVATE ${libraries})
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_options(core_operators PRIVATE LINKER:--version-script=${fixtures}/main_job.map)
endif()

set(plugins misbehaving linked-spike core_operators)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT CMAKE_CXX_FLAGS MATCHES "libc\\+\\+")
  # Its strings differ from the host's, so arris_add_plugin would refuse to link it.
  add_library(other_abi MODULE ${spike_source})
  set_target_properties(other_abi PROPERTIES PREFIX "")
  target_compile_definitions(other_abi PRIVATE _GLIBCXX_USE_CXX11_ABI=0)
  target_link_libraries(other_abi PRIVATE arris::plugins)
  list(APPEND plugins other_abi)
endif()

foreach(fixture IN LISTS plugins)
  arris_set_options(${fixture})
  target_compile_options(${fixture} PRIVATE ${ARRIS_UNOPTIMIZED})
endforeach()

arris_add_tests(plugins LIBRARIES arris::plugins linked-spike)
add_dependencies(plugins_tests arris_program planet scatter spike twist ${plugins})
