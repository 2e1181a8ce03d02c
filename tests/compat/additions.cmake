# The pins beside those of the table in README.md, whose files never change.
#   sheets_and_cells.cpp   split_sheets, try_bisect_long_edges and first_in_cell, all of release 0.1
#   own_names.cpp          that <arris/plugin.h> leaves a plugin its own names
foreach(pin sheets_and_cells own_names)
  add_executable(compat_${pin} ${CMAKE_CURRENT_LIST_DIR}/${pin}.cpp)
  arris_set_options(compat_${pin})
  target_compile_options(compat_${pin} PRIVATE -O0)
  target_link_libraries(compat_${pin} PRIVATE arris::plugins)
  add_test(NAME Compat.${pin} COMMAND compat_${pin})
  set_tests_properties(Compat.${pin} PROPERTIES LABELS unit)
endforeach()
