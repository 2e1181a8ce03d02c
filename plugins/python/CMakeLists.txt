# Puts the package together in this build folder. The component "python" installs it, for a wheel.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/arris)
nanobind_add_module(arris_python NB_DOMAIN arris NB_SUPPRESS_WARNINGS)
arris_add_sources(arris_python native)
arris_set_options(arris_python)
target_link_libraries(arris_python PRIVATE arris_commands arris::testing absl::strings)
set_target_properties(arris_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH ${ARRIS_OWN_FOLDER})
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF)

# The stubs come from the built module and from the descriptors.
file(GLOB scripts CONFIGURE_DEPENDS arris/*.py arris/py.typed)
set(stubs ${package}/_core.pyi ${package}/_operators.pyi ${package}/shapes.pyi)
add_custom_command(OUTPUT ${stubs}
  COMMAND ${CMAKE_COMMAND} -E copy ${scripts} ${package}
  COMMAND ${Python_EXECUTABLE} -B -m nanobind.stubgen --quiet --include-private
          --module arris._core --output-file ${package}/_core.pyi
  COMMAND ${Python_EXECUTABLE} -B -m arris.stubs
  DEPENDS arris_python arris_plugins ${scripts}
  VERBATIM)
add_custom_target(arris_python_package ALL DEPENDS ${stubs})

set(into_wheel DESTINATION arris COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${scripts} ${stubs} ${into_wheel})
install(TARGETS arris_python LIBRARY ${into_wheel})
# They keep their sonames, so that a plugin in C++ shares them.
if(ARRIS_SHARED)
  install(TARGETS arris_kernel arris_operators arris_io arris_plugins
          LIBRARY ${into_wheel} NAMELINK_SKIP)
endif()
