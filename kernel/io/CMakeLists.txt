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
set_source_files_properties(src/files/stb_codecs.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
  # stb's own code shifts and overflows in ways that the checks of undefined behaviour stop at.
  set_source_files_properties(src/files/stb_codecs.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=undefined;-fwrapv;-Wno-unused-function")
endif()

# A project that lacks one of these libraries still builds, and refuses the files that need it.
function(arris_use_codec name header library)
  if(NOT ARRIS_WITH_${name})
    return()
  endif()
  if(NOT ARRIS_${name}_LIBRARY IN_LIST ARRIS_FETCHED_TARGETS)
    find_path(ARRIS_${name}_INCLUDE_DIR ${header})
    find_library(ARRIS_${name}_LIBRARY ${library})
  endif()
  if(ARRIS_${name}_INCLUDE_DIR AND ARRIS_${name}_LIBRARY)
    target_compile_definitions(arris_io PRIVATE ARRIS_WITH_${name})
    target_include_directories(arris_io SYSTEM PRIVATE ${ARRIS_${name}_INCLUDE_DIR})
    arris_link_private(arris_io ${ARRIS_${name}_LIBRARY})
  else()
    message(WARNING "arris goes without ${library}: install lib${library}-dev, or set ARRIS_WITH_${name}=OFF")
  endif()
endfunction()
arris_use_codec(DRACO draco/compression/decode.h draco)
arris_use_codec(MESHOPTIMIZER meshoptimizer.h meshoptimizer)
arris_use_codec(WEBP webp/decode.h webp)
# Draco's headers include Eigen's.
find_package(Eigen3 REQUIRED)
target_link_libraries(arris_io PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)

if(ARRIS_WITH_ASSIMP)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(assimp REQUIRED IMPORTED_TARGET GLOBAL assimp)
  target_link_libraries(arris_io PRIVATE PkgConfig::assimp)
  set_source_files_properties(src/formats/assimp/assimp_import.cpp PROPERTIES
    COMPILE_DEFINITIONS ARRIS_WITH_ASSIMP)
endif()
