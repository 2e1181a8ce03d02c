find_package(Boost REQUIRED CONFIG)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(folders $<TARGET_PROPERTY:arris_testing,INCLUDE_DIRECTORIES>)
# By its path, as a cross build would run the target in its emulator.
set(check ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_docs.py ${PROJECT_SOURCE_DIR})
set(compiler ${CMAKE_CXX_COMPILER} "-I$<JOIN:${folders},$<SEMICOLON>-I>"
             -idirafter ${Boost_INCLUDE_DIRS})

add_test(NAME Docs.excerpts_match_their_files COMMAND ${check} excerpts)
add_test(NAME Docs.links_lead_somewhere COMMAND ${check} links)
add_test(NAME Docs.commands_run COMMAND ${check} commands $<TARGET_FILE:arris_program>)
add_test(NAME Docs.code_compiles COMMAND ${check} code ${compiler} COMMAND_EXPAND_LISTS)
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS unit)

# Slower, but only this notices a missing #include.
if(ARRIS_BUILD_ORACLES)
  add_test(NAME Docs.each_block_compiles_alone COMMAND ${check} each-block ${compiler}
           COMMAND_EXPAND_LISTS)
  set_tests_properties(Docs.each_block_compiles_alone PROPERTIES LABELS oracle)
endif()
