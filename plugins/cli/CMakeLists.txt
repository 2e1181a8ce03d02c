find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

foreach(file CMakeLists.txt plugin.cpp plugin_test.cpp README.md plugin.py test_plugin.py)
  file(READ new_plugin/${file}.in ${file})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS new_plugin/${file}.in)
endforeach()
configure_file(new_plugin/project_files.h.in project_files.h @ONLY)

# All but main(), which the Python package runs too.
add_library(arris_commands STATIC)
arris_add_sources(arris_commands ${CMAKE_CURRENT_SOURCE_DIR})
get_target_property(sources arris_commands SOURCES)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
set_target_properties(arris_commands PROPERTIES SOURCES "${sources}")
arris_set_options(arris_commands)
set_target_properties(arris_commands PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(arris_commands PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(arris_commands PUBLIC arris::plugins PRIVATE
  absl::cord absl::strings absl::str_format CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(command_line.cpp json.cpp PROPERTIES COMPILE_OPTIONS ${ARRIS_UNOPTIMIZED})

add_executable(arris_program main.cpp)
add_executable(arris::program ALIAS arris_program)
arris_set_options(arris_program)
target_link_libraries(arris_program PRIVATE arris_commands)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(arris_program PROPERTIES
  OUTPUT_NAME arris
  EXPORT_NAME program
  INSTALL_RPATH ${ARRIS_OWN_FOLDER}/${to_libraries})
if(ARRIS_WITH_LOADER AND NOT ARRIS_SHARED)
  # A plugin then shares the program's kernel, with its counters, instead of using its own copy.
  set_target_properties(arris_program PROPERTIES ENABLE_EXPORTS ON)
endif()
if(MSVC)
  # A shell on Windows leaves *.obj for the program to expand.
  target_link_options(arris_program PRIVATE setargv.obj)
  target_sources(arris_program PRIVATE windows/arris.manifest)
elseif(WIN32)
  enable_language(RC)
  target_sources(arris_program PRIVATE windows/arris.rc)
endif()
if(ARRIS_INSTALL)
  install(TARGETS arris_program EXPORT arris-targets)
endif()
