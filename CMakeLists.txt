cmake_minimum_required(VERSION 3.25)
project(arris VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "A half-edge mesh kernel whose operators are plugins")

if(DEFINED BUILD_SHARED_LIBS)
  option(ARRIS_SHARED "Build shared libraries" ${BUILD_SHARED_LIBS})
else()
  option(ARRIS_SHARED "Build shared libraries" ON)
endif()
option(ARRIS_BUILD_KIT "Build arris::testing, which needs GoogleTest" ${PROJECT_IS_TOP_LEVEL})
option(ARRIS_BUILD_PYTHON "Build the Python package, as pip does through pyproject.toml" OFF)
option(ARRIS_BUILD_TESTS "Build the tests" OFF)
option(ARRIS_BUILD_ORACLES "Also build the tests that need CGAL, Blender and other large programs" OFF)
option(ARRIS_BUILD_BENCH "Build the benchmark" OFF)
option(ARRIS_BUILD_FUZZERS "Build the libFuzzer targets (clang only)" OFF)
option(ARRIS_WITH_TBB "Run threads through oneTBB, and not as plain threads" ON)
option(ARRIS_WITH_DRACO "Read and write glTF that is compressed with Draco" ON)
option(ARRIS_WITH_MESHOPTIMIZER "Read glTF that is compressed with meshopt, and write it small" ON)
option(ARRIS_WITH_WEBP "Decode WebP images" ON)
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
# Most of the time that a file takes to compile goes into the headers that all of them include.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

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

# Adds every source at any depth in a folder. Those that lie together are one unit of a unity build.
function(arris_add_sources target folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH room)
    cmake_path(GET room FILENAME room)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${room})
  endforeach()
endfunction()

# Gives a library the public headers in a folder's include/, and the sources in its src/.
function(arris_add_folder target folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  arris_add_sources(${target} ${folder}/src)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${folder}/include> PRIVATE ${folder}/src)
  if(ARRIS_INSTALL)
    install(DIRECTORY ${folder}/include/ TYPE INCLUDE)
  endif()
endfunction()

# Makes arris::<name> from the current folder.
function(arris_add_library name)
  set(target arris_${name})
  set(type STATIC)
  if(ARRIS_SHARED AND NOT "STATIC" IN_LIST ARGN)
    set(type SHARED)
  endif()
  add_library(${target} ${type})
  add_library(arris::${name} ALIAS ${target})
  arris_add_folder(${target} ${CMAKE_CURRENT_SOURCE_DIR})
  arris_set_options(${target})
  # Otherwise a host's debug copy of a template would stand in for the library's optimised one.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
  target_include_directories(${target} PUBLIC $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    POSITION_INDEPENDENT_CODE ON
    VISIBILITY_INLINES_HIDDEN ON
    INSTALL_RPATH $ORIGIN)
  if(ARRIS_INSTALL)
    install(TARGETS ${target} EXPORT arris-targets)
  elseif(NOT PROJECT_IS_TOP_LEVEL)
    # A host then builds only the libraries that it links.
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

find_package(absl REQUIRED)
find_package(PkgConfig REQUIRED)

add_subdirectory(kernel)
add_subdirectory(operators)
add_subdirectory(kernel/io)
add_subdirectory(plugins)
if(ARRIS_BUILD_KIT OR ARRIS_BUILD_TESTS OR ARRIS_BUILD_PYTHON)
  add_subdirectory(tests/kit)
endif()
if(ARRIS_BUILD_PYTHON)
  add_subdirectory(plugins/python)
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
