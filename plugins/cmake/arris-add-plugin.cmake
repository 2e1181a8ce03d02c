include_guard(GLOBAL)

# arris_add_plugin(<name> [STATIC] <source>...)
#
# Makes the target <name>, which builds <name>.so for `arris --plugin` and arris::load_plugin.
# With STATIC it is a library to link, whose module is arris_module_<name>, with underscores for
# any hyphens.
function(arris_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC" "" "")
  if(arg_STATIC)
    string(MAKE_C_IDENTIFIER ${name} identifier)
    add_library(${name} STATIC ${arg_UNPARSED_ARGUMENTS})
    target_compile_definitions(${name} PRIVATE ARRIS_STATIC_PLUGIN=${identifier})
    target_link_libraries(${name} PUBLIC arris::plugins)
  else()
    add_library(${name} MODULE ${arg_UNPARSED_ARGUMENTS})
    set_target_properties(${name} PROPERTIES
      PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    target_link_libraries(${name} PRIVATE arris::plugins)
    # A missing function then fails the build, not the load. Clang leaves a sanitizer's own
    # functions for the host to supply.
    string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
    get_target_property(options ${name} LINK_OPTIONS)
    if(NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${options}" MATCHES "-fsanitize")
      target_link_options(${name} PRIVATE LINKER:--no-undefined)
    endif()
  endif()
  # Fused arithmetic would make results differ between machines.
  target_compile_options(${name} PRIVATE -ffp-contract=off)
endfunction()
