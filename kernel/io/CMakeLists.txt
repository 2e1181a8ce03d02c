find_package(Boost REQUIRED CONFIG)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(ARRIS_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

arris_add_library(io)
arris_add_folder(arris_io ${PROJECT_SOURCE_DIR}/kernel/view)
target_link_libraries(arris_io
  PUBLIC arris::kernel
  PRIVATE absl::strings absl::str_format absl::flat_hash_map absl::flat_hash_set
          absl::inlined_vector $<BUILD_INTERFACE:FastFloat::fast_float>
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:Boost::headers>)

target_include_directories(arris_io SYSTEM PRIVATE ${ARRIS_STB_INCLUDE_DIR})
# stb's own code shifts and overflows in ways that the checks of undefined behaviour stop at.
set_source_files_properties(src/files/stb_codecs.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-fno-sanitize=undefined;-fwrapv;-Wno-unused-function")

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
