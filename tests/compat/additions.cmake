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

# What release 0.2 adds. See 0_2/README.md.
set(pins ${CMAKE_CURRENT_LIST_DIR}/0_2)
add_executable(compat_0_2
  ${pins}/kernel.cpp ${pins}/libraries.cpp ${pins}/files.cpp ${pins}/plugins.cpp)
target_link_libraries(compat_0_2 PRIVATE arris::testing)
add_executable(compat_0_2_own_names
  ${pins}/own_names.cpp ${pins}/own_transform.cpp ${pins}/own_image.cpp)
foreach(target compat_0_2 compat_0_2_own_names)
  arris_set_options(${target})
  target_compile_options(${target} PRIVATE ${ARRIS_UNOPTIMIZED})
  target_link_libraries(${target} PRIVATE arris::plugins)
  # Each file is to see only its own headers.
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
endforeach()
add_test(NAME Compat.0_2.Program COMMAND compat_0_2 ${pins}/slide.gltf)
add_test(NAME Compat.0_2.own_names COMMAND compat_0_2_own_names)
set_tests_properties(Compat.0_2.Program Compat.0_2.own_names PROPERTIES LABELS unit)

if(NOT WIN32)
  get_target_property(codecs arris_io COMPILE_DEFINITIONS)
  set(compressions none)
  if("ARRIS_WITH_MESHOPTIMIZER" IN_LIST codecs)
    set(compressions quantize,meshopt)
    if("ARRIS_WITH_DRACO" IN_LIST codecs)
      string(APPEND compressions ,draco)
    endif()
  endif()
  add_test(NAME Compat.0_2.Commands COMMAND bash ${pins}/commands.sh ${compressions}
           ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:arris::program>)
  set_tests_properties(Compat.0_2.Commands PROPERTIES LABELS unit)
endif()
