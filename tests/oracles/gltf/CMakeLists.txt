if(NOT ARRIS_WITH_ASSIMP)
  return()
endif()
find_program(ARRIS_NODE node REQUIRED)
find_program(ARRIS_NPM npm REQUIRED)

foreach(file package.json package-lock.json three_to_obj.cjs validate.cjs)
  configure_file(${file} ${file} COPYONLY)
endforeach()
add_custom_command(OUTPUT node_modules/.package-lock.json
  COMMAND ${ARRIS_NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/package-lock.json
  COMMENT "Installing the Khronos glTF validator, gltfpack and three.js"
  VERBATIM)
add_custom_target(gltf_validator DEPENDS node_modules/.package-lock.json)

arris_add_tests(gltf_oracle ORACLE LIBRARIES arris::io absl::strings PkgConfig::assimp)
add_dependencies(gltf_oracle_tests gltf_validator arris_program planet)
target_compile_definitions(gltf_oracle_tests PRIVATE
  NODE="${ARRIS_NODE}" NODE_PACKAGE="${CMAKE_CURRENT_BINARY_DIR}")

add_test(NAME GltfScripts.PassTypeScript
  COMMAND ${ARRIS_NODE} node_modules/typescript/bin/tsc --noEmit --allowJs --checkJs --strict
          --skipLibCheck --lib es2022 --target es2022 --module node16 three_to_obj.cjs validate.cjs)
set_tests_properties(GltfScripts.PassTypeScript PROPERTIES LABELS oracle)
