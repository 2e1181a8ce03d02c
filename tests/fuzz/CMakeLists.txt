# Only the parsers steer the fuzzers. The kernel under them has the preset's sanitizers alone.
target_compile_options(arris_io PRIVATE -fsanitize=fuzzer-no-link)

foreach(way plain quantize meshopt draco)
  set(seed ${CMAKE_CURRENT_BINARY_DIR}/${way}.glb)
  list(APPEND glb_seeds ${seed})
  add_custom_command(OUTPUT ${seed} DEPENDS arris_program VERBATIM COMMAND_EXPAND_LISTS
                     COMMAND arris_program make cube -o ${seed} --quiet
                             $<$<NOT:$<STREQUAL:${way},plain>>:--compress=${way}>)
endforeach()
add_custom_target(fuzzers ALL DEPENDS ${glb_seeds})
function(arris_add_fuzzer name)
  add_executable(fuzz_${name})
  arris_set_options(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})

  # A short run that repeats, from the tests' own files of that kind.
  file(GLOB seeds ../cases/*.${name} ../cases/faults/*.${name} ../compat/*.${name}
                  ../compat/0_2/*.${name} ../oracles/gltf/*.${name} regressions/*.${name})
  if(name STREQUAL "glb")
    list(APPEND seeds ${glb_seeds})
  endif()
  list(JOIN seeds "," seeds)
  add_test(NAME Fuzz.${name}
           COMMAND fuzz_${name} -seed=1 -runs=5000 -max_len=4096 -seed_inputs=${seeds}
                   -dict=${CMAKE_CURRENT_SOURCE_DIR}/words.dict)
  set_tests_properties(Fuzz.${name} PROPERTIES LABELS unit)
endfunction()

add_library(arris_fuzz_files OBJECT entry.cpp check_file.cpp)
arris_set_options(arris_fuzz_files)
target_link_libraries(arris_fuzz_files PUBLIC arris::io)
foreach(extension obj mtl stl ply off gltf glb pgm)
  arris_add_fuzzer(${extension} arris_fuzz_files)
endforeach()

target_compile_options(arris_plugins PRIVATE -fsanitize=fuzzer-no-link)
arris_add_fuzzer(steps arris::plugins)
target_sources(fuzz_steps PRIVATE entry.cpp check_steps.cpp)
target_compile_definitions(fuzz_steps PRIVATE ARRIS_FUZZ_STEPS)
