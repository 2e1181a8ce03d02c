include_guard(GLOBAL)

# arris_add_plugin(<name> [STATIC] <source>...)
#
# Makes the target <name>, which builds <name>.so, or <name>.dll on Windows, for `arris --plugin`
# and arris::load_plugin. With STATIC it is a library to link, whose module is arris_module_<name>,
# with underscores for any hyphens.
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
    # A missing function then fails the build, not the load, as it does anyway on Windows and macOS.
    # Clang leaves a sanitizer's own functions for the host to supply.
    string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
    get_target_property(options ${name} LINK_OPTIONS)
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND
       NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${options}" MATCHES "-fsanitize")
      target_link_options(${name} PRIVATE LINKER:--no-undefined)
    endif()
  endif()
  # Fused arithmetic would make results differ between machines.
  if(MSVC)
    target_compile_options(${name} PRIVATE /fp:precise /utf-8)
  else()
    target_compile_options(${name} PRIVATE -ffp-contract=off)
  endif()
endfunction()

# arris_copy_dlls(<program>)
#
# On Windows, which has no search path in a program, puts the DLLs of an installed arris beside one.
function(arris_copy_dlls program)
  get_target_property(kernel arris::kernel IMPORTED)
  get_target_property(type arris::kernel TYPE)
  if(WIN32 AND kernel AND type STREQUAL "SHARED_LIBRARY")
    get_target_property(kernel arris::kernel LOCATION)
    cmake_path(GET kernel PARENT_PATH folder)
    get_property(dlls TARGET arris::kernel PROPERTY ARRIS_RUNTIME_DLLS)
    list(TRANSFORM dlls PREPEND ${folder}/)
    add_custom_command(TARGET ${program} POST_BUILD VERBATIM COMMAND_EXPAND_LISTS
      COMMAND ${CMAKE_COMMAND} -E copy_if_different ${dlls} $<TARGET_RUNTIME_DLLS:${program}>
              $<TARGET_FILE_DIR:${program}>)
  endif()
endfunction()

# arris_add_plugin_tests(<plugin> <source>...)
#
# Makes the program <plugin>_tests, with arris::testing and a main function, and gives its tests to
# CTest. For a loadable plugin, the macro PLUGIN_FILE is its path; a STATIC one is linked.
function(arris_add_plugin_tests plugin)
  if(NOT TARGET arris::testing)
    message(FATAL_ERROR "arris_add_plugin_tests needs find_package(arris COMPONENTS testing), "
                        "or ARRIS_BUILD_KIT=ON where arris is a subproject")
  endif()
  if(NOT TARGET GTest::gmock_main)
    find_package(GTest REQUIRED CONFIG)
  endif()
  set(target ${plugin}_tests)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE arris::testing GTest::gmock_main)
  get_target_property(type ${plugin} TYPE)
  if(type STREQUAL "MODULE_LIBRARY")
    add_dependencies(${target} ${plugin})
    if(WIN32)
      # Only a wide string holds any path there.
      target_compile_definitions(${target} PRIVATE PLUGIN_FILE=L"$<TARGET_FILE:${plugin}>")
    else()
      target_compile_definitions(${target} PRIVATE PLUGIN_FILE="$<TARGET_FILE:${plugin}>")
      # With a static arris, the plugin then shares this program's kernel.
      set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON)
    endif()
  else()
    target_link_libraries(${target} PRIVATE ${plugin})
  endif()
  arris_copy_dlls(${target})
  include(GoogleTest)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()
