cmake_minimum_required(VERSION 3.25)
project(arris VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A half-edge mesh kernel whose operators are plugins")

if(DEFINED BUILD_SHARED_LIBS)
  option(ARRIS_SHARED "Build shared libraries" ${BUILD_SHARED_LIBS})
else()
  option(ARRIS_SHARED "Build shared libraries" ON)
endif()
option(ARRIS_BUILD_KIT "Build arris::testing, which needs GoogleTest" ${PROJECT_IS_TOP_LEVEL})
option(ARRIS_BUILD_TESTS "Build the tests" OFF)
option(ARRIS_BUILD_ORACLES "Also build the tests that need CGAL, Blender and other large programs" OFF)
option(ARRIS_BUILD_BENCH "Build the benchmark" OFF)
option(ARRIS_BUILD_FUZZERS "Build the libFuzzer targets (clang only)" OFF)
option(ARRIS_WITH_ASSIMP "Read FBX, COLLADA and 3MF through assimp" OFF)
option(ARRIS_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(ARRIS_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
if(ARRIS_BUILD_TESTS OR ARRIS_BUILD_BENCH)
  set(ARRIS_MESHES_DIR ${PROJECT_SOURCE_DIR}/../shared/meshes CACHE PATH
      "Real assets and their facts.tsv; the tests over them are skipped without it")
endif()

include(GNUInstallDirs)
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The options of every target in this project. Contracted or reordered arithmetic would make
# results differ between machines; errno and traps only keep loops from vectorising.
function(arris_set_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-math-errno -fno-trapping-math
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast
    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
    $<$<BOOL:${ARRIS_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Makes arris::<name> from the current folder: public headers in include/, sources in src/.
function(arris_add_library name)
  set(target arris_${name})
  set(type STATIC)
  if(ARRIS_SHARED AND NOT "STATIC" IN_LIST ARGN)
    set(type SHARED)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(${target} ${type} ${sources})
  add_library(arris::${name} ALIAS ${target})
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  arris_set_options(${target})
  # Otherwise a host's debug copy of a template would stand in for the library's optimised one.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD_MODE GROUP
    VISIBILITY_INLINES_HIDDEN ON
    INSTALL_RPATH $ORIGIN)
  if(ARRIS_INSTALL)
    install(TARGETS ${target} EXPORT arris-targets)
    install(DIRECTORY include/ TYPE INCLUDE)
  endif()
endfunction()

find_package(absl REQUIRED)
find_package(PkgConfig REQUIRED)

add_subdirectory(kernel)
add_subdirectory(operators)
add_subdirectory(kernel/io)
add_subdirectory(plugins)
if(ARRIS_BUILD_KIT OR ARRIS_BUILD_TESTS)
  add_subdirectory(tests/kit)
endif()
if(ARRIS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ARRIS_BUILD_BENCH)
  add_subdirectory(tests/bench)
endif()
if(ARRIS_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
if(ARRIS_INSTALL)
  include(plugins/cmake/packaging.cmake)
endif()
