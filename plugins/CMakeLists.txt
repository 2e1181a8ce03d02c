find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)

include(cmake/arris-add-plugin.cmake)

arris_add_library(plugins)
target_link_libraries(arris_plugins
  PUBLIC arris::operators arris::io
  PRIVATE absl::strings absl::str_format $<BUILD_INTERFACE:FastFloat::fast_float>
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_source_files_properties(src/describe.cpp PROPERTIES COMPILE_OPTIONS ${ARRIS_UNOPTIMIZED})

if(ARRIS_WITH_LOADER)
  target_link_libraries(arris_plugins PRIVATE ${CMAKE_DL_LIBS})
  set(unused src/platform/libraries_none.cpp)
else()
  set(unused src/platform/libraries_posix.cpp src/platform/libraries_windows.cpp)
endif()
set_source_files_properties(${unused} PROPERTIES HEADER_FILE_ONLY ON)

configure_file(cmake/version.h.in include/arris/version.h @ONLY)
target_include_directories(arris_plugins PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)
if(ARRIS_INSTALL)
  install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include/ TYPE INCLUDE)
endif()

# Each file in builtin/ is a statically linked plugin, and a family of operators of its name.
file(GLOB modules CONFIGURE_DEPENDS builtin/*.cpp)
set(module_declarations "")
set(module_calls "")
foreach(source IN LISTS modules)
  cmake_path(GET source STEM stem)
  set_property(SOURCE ${source} PROPERTY COMPILE_DEFINITIONS ARRIS_STATIC_PLUGIN=builtin_${stem})
  string(APPEND module_declarations "ARRIS_DECLARE_MODULE(builtin_${stem});\n")
  string(APPEND module_calls
    "  detail::RegistryAccess::add_family(registry, arris_module_builtin_${stem}, \"${stem}\");\n")
endforeach()
# They only declare, and a sanitized build would spend minutes optimising them.
set_source_files_properties(${modules} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Debug>:${ARRIS_UNOPTIMIZED}>)
configure_file(builtin/modules.cpp.in modules.cpp @ONLY)
target_sources(arris_plugins PRIVATE ${modules} ${CMAKE_CURRENT_BINARY_DIR}/modules.cpp)

if(ARRIS_BUILD_PROGRAM)
  add_subdirectory(cli)
endif()

# Each examples/<name>/CMakeLists.txt makes a plugin called <name>.
if(ARRIS_BUILD_EXAMPLES OR ARRIS_BUILD_TESTS)
  file(GLOB examples CONFIGURE_DEPENDS examples/*/CMakeLists.txt)
  foreach(example IN LISTS examples)
    cmake_path(GET example PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    add_subdirectory(${folder})
    arris_set_options(${name})
  endforeach()
endif()
