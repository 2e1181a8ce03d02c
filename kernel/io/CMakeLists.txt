find_package(Boost REQUIRED CONFIG)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

arris_add_library(io)
arris_add_folder(arris_io ${PROJECT_SOURCE_DIR}/kernel/view)
target_link_libraries(arris_io
  PUBLIC arris::kernel
  PRIVATE absl::strings absl::str_format absl::flat_hash_map absl::flat_hash_set
          absl::inlined_vector PkgConfig::stb $<BUILD_INTERFACE:FastFloat::fast_float>
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:Boost::headers>)

# A prefix that holds GNU libiconv hides the C library's header, which FindIconv does not notice.
find_library(ARRIS_ICONV_LIBRARY iconv)
if(ARRIS_ICONV_LIBRARY)
  target_link_libraries(arris_io PRIVATE ${ARRIS_ICONV_LIBRARY})
endif()

if(ARRIS_WITH_ASSIMP)
  pkg_check_modules(assimp REQUIRED IMPORTED_TARGET GLOBAL assimp)
  target_link_libraries(arris_io PRIVATE PkgConfig::assimp)
  set_source_files_properties(src/formats/assimp/assimp_import.cpp PROPERTIES
    COMPILE_DEFINITIONS ARRIS_WITH_ASSIMP)
endif()
