# For ARRIS_FETCH_DEPENDENCIES: gets each dependency that is not found, and makes find_package see
# it. FETCHCONTENT_SOURCE_DIR_<NAME> names sources that are already at hand, and those always win.

include(FetchContent)
set(ARRIS_FETCHED "")
set(ARRIS_FETCHED_TARGETS "")

# arris_fetch(<name> <url> <sha256> [HEADER <file> [LIBRARY <name>]])
#
# Sets `source` to the sources' folder, or to nothing if the machine has the package: by its CMake
# files, or else by HEADER and LIBRARY.
function(arris_fetch name url sha256)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "HEADER;LIBRARY" "")
  set(source "" PARENT_SCOPE)
  string(TOUPPER ${name} upper)
  if(NOT FETCHCONTENT_SOURCE_DIR_${upper} AND NOT FETCHCONTENT_TRY_FIND_PACKAGE_MODE STREQUAL "NEVER")
    if(arg_HEADER)
      find_path(is_found ${arg_HEADER} PATH_SUFFIXES ${name} NO_CACHE)
      if(is_found AND arg_LIBRARY)
        unset(is_found)
        find_library(is_found ${arg_LIBRARY} NO_CACHE)
      endif()
    else()
      find_package(${name} QUIET CONFIG)
      set(is_found ${${name}_FOUND})
    endif()
    if(is_found)
      return()
    endif()
  endif()
  message(STATUS "arris brings its own ${name}")
  # No project has that subfolder, so none is added yet.
  FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${sha256} SOURCE_SUBDIR none
                       OVERRIDE_FIND_PACKAGE)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR folder BINARY_DIR build)
  set(source ${folder} PARENT_SCOPE)
  set(source_build ${build} PARENT_SCOPE)
  set(ARRIS_FETCHED ${ARRIS_FETCHED} ${name} PARENT_SCOPE)
  if(ARRIS_INSTALL)
    file(GLOB licences LIST_DIRECTORIES false ${folder}/LICENSE* ${folder}/COPYING*)
    install(FILES ${licences} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/arris/licences/${name})
  endif()
endfunction()

# Makes a target of headers in the sources that were last fetched, if any were.
function(arris_use_headers target subfolder)
  if(source)
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE ${source}/${subfolder})
  endif()
endfunction()

# Adds the project that was last fetched, as static libraries, with settings given as NAME=VALUE.
# Unless it is INSTALLED, only what arris links is built.
function(arris_use_project)
  cmake_parse_arguments(PARSE_ARGV 0 arg "INSTALLED" "" "")
  set(BUILD_SHARED_LIBS OFF)
  set(BUILD_TESTING OFF)
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_UNITY_BUILD OFF)
  # These let the settings stand against the project's own options, in any CMake.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  foreach(setting IN LISTS arg_UNPARSED_ARGUMENTS)
    string(REPLACE "=" ";" setting ${setting})
    set(${setting})
  endforeach()
  if(arg_INSTALLED AND ARRIS_INSTALL)
    add_subdirectory(${source} ${source_build} SYSTEM)
  else()
    add_subdirectory(${source} ${source_build} SYSTEM EXCLUDE_FROM_ALL)
  endif()
endfunction()

set(github https://github.com)

# Public headers name Abseil's and GoogleTest's types, so those two are installed with arris.
arris_fetch(absl ${github}/abseil/abseil-cpp/archive/refs/tags/20220623.1.tar.gz
  91ac87d30cc6d79f9ab974c51874a704de9c2647c40f6932597329a282217ba8)
if(source)
  arris_use_project(INSTALLED ABSL_ENABLE_INSTALL=${ARRIS_INSTALL} ABSL_PROPAGATE_CXX_STD=ON)
endif()

if(ARRIS_BUILD_KIT)
  arris_fetch(GTest ${github}/google/googletest/archive/refs/tags/release-1.12.1.tar.gz
    81964fe578e9bd7c94dfdb09c8e4d6e6759e19967e397dbea48d1c10e45d0df2)
  if(source)
    arris_use_project(INSTALLED INSTALL_GTEST=${ARRIS_INSTALL} gtest_force_shared_crt=ON)
  endif()
endif()

arris_fetch(Boost https://archives.boost.io/release/1.83.0/source/boost_1_83_0.tar.bz2
  6478edfe2f3305127cffe8caf73ea0176c53769f4bf1585be237eb30798c3b8e)
arris_use_headers(Boost::headers "")

arris_fetch(Eigen3 https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz
  8586084f71f9bde545ee7fa6d00288b264a2b7ac3607b974e54d13e7162c1c72)
arris_use_headers(Eigen3::Eigen "")

arris_fetch(FastFloat ${github}/fastfloat/fast_float/archive/refs/tags/v3.9.0.tar.gz
  a10443e13748291709b422b2da49fc6753a1a43bf24205d4600595dfe3d811bb)
arris_use_headers(FastFloat::fast_float include)

arris_fetch(nanoflann ${github}/jlblancoc/nanoflann/archive/v1.4.3.tar.gz
  cbcecf22bec528a8673a113ee9b0e134f91f1f96be57e913fa1f74e98e4449fa)
arris_use_headers(nanoflann::nanoflann include)

arris_fetch(nlohmann_json ${github}/nlohmann/json/archive/refs/tags/v3.11.2.tar.gz
  d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273)
arris_use_headers(nlohmann_json::nlohmann_json include)

if(ARRIS_BUILD_PROGRAM)
  arris_fetch(CLI11 ${github}/CLIUtils/CLI11/archive/v2.1.2.tar.gz
    26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb)
  arris_use_headers(CLI11::CLI11 include)
endif()

arris_fetch(stb ${github}/nothings/stb/archive/8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55.tar.gz
  c47cf5abe21e1d620afccd159c23fe71dfa86eb270015a7646a4f79e9bfd5503 HEADER stb_image.h)
if(source)
  set(ARRIS_STB_INCLUDE_DIR ${source})
endif()

arris_fetch(spdlog ${github}/gabime/spdlog/archive/v1.10.0.tar.gz
  697f91700237dbae2326b90469be32b876b2b44888302afbc7aceb68bcfe8224)
arris_use_headers(spdlog::spdlog include)
if(source)
  list(APPEND ARRIS_FETCHED_TARGETS spdlog::spdlog)
  arris_fetch(fmt ${github}/fmtlib/fmt/archive/9.1.0.tar.gz
    5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2)
  arris_use_headers(fmt::fmt-header-only include)
  find_package(fmt REQUIRED CONFIG)
  target_link_libraries(spdlog::spdlog INTERFACE fmt::fmt-header-only)
  # New compilers reject how this fmt checks formats at compile time.
  target_compile_definitions(spdlog::spdlog INTERFACE
    SPDLOG_FMT_EXTERNAL FMT_HEADER_ONLY=1 FMT_CONSTEVAL=)
endif()

arris_fetch(hwy ${github}/google/highway/archive/refs/tags/1.0.3.tar.gz
  566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e)
if(source)
  arris_use_project(HWY_ENABLE_CONTRIB=OFF HWY_ENABLE_EXAMPLES=OFF HWY_ENABLE_TESTS=OFF)
  add_library(hwy::hwy ALIAS hwy)
  list(APPEND ARRIS_FETCHED_TARGETS hwy::hwy)
endif()

if(ARRIS_WITH_TBB)
  arris_fetch(TBB ${github}/oneapi-src/oneTBB/archive/refs/tags/v2021.8.0.tar.gz
    eee380323bb7ce864355ed9431f85c43955faaae9e9bce35c62b372d7ffd9f8b)
  if(source)
    arris_use_project(TBB_TEST=OFF TBB_STRICT=OFF TBBMALLOC_BUILD=OFF TBB_ENABLE_IPO=OFF
                      TBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON TBB_DIR=OFF)
    list(APPEND ARRIS_FETCHED_TARGETS TBB::tbb)
  endif()
endif()

macro(arris_use_fetched_codec name target)
  set(ARRIS_${name}_LIBRARY ${target})
  set(ARRIS_${name}_INCLUDE_DIR ${ARGN})
  list(APPEND ARRIS_FETCHED_TARGETS ${target})
endmacro()

if(ARRIS_WITH_DRACO)
  arris_fetch(draco ${github}/google/draco/archive/1.5.5.tar.gz
    6b7994150bbc513abcdbe22ad778d6b2df10fc8cdc7035e916985b2a209ab826
    HEADER draco/compression/decode.h LIBRARY draco)
  if(source)
    arris_use_project(CMAKE_UNITY_BUILD=ON)
    # Draco writes its draco_features.h under the top of the build.
    if(MSVC)
      arris_use_fetched_codec(DRACO draco ${source}/src ${CMAKE_BINARY_DIR})
    else()
      arris_use_fetched_codec(DRACO draco_static ${source}/src ${CMAKE_BINARY_DIR})
    endif()
  endif()
endif()

if(ARRIS_WITH_MESHOPTIMIZER)
  arris_fetch(meshoptimizer ${github}/zeux/meshoptimizer/archive/refs/tags/v0.18.tar.gz
    f5bc07d7322e6292fe0afce03462b5c394d111386236f926fdc44d2aff3b854b
    HEADER meshoptimizer.h LIBRARY meshoptimizer)
  if(source)
    arris_use_project()
    arris_use_fetched_codec(MESHOPTIMIZER meshoptimizer ${source}/src)
  endif()
endif()

if(ARRIS_WITH_WEBP)
  # Earlier releases have a hole in the decoder, CVE-2023-4863.
  arris_fetch(webp
    https://storage.googleapis.com/downloads.webmproject.org/releases/webp/libwebp-1.3.2.tar.gz
    2a499607df669e40258e53d0ade8035ba4ec0175244869d1025d460562aa09b4
    HEADER webp/decode.h LIBRARY webp)
  if(source)
    enable_language(C)
    set(tools ANIM_UTILS CWEBP DWEBP GIF2WEBP IMG2WEBP VWEBP WEBPINFO LIBWEBPMUX WEBPMUX EXTRAS)
    list(TRANSFORM tools REPLACE ".+" "WEBP_BUILD_\\0=OFF")
    arris_use_project(${tools} WEBP_USE_THREAD=OFF WEBP_ENABLE_SIMD=OFF)
    arris_use_fetched_codec(WEBP webpdecoder ${source}/src)
  endif()
endif()
