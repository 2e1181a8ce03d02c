find_package(meshoptimizer REQUIRED)
find_package(nanoflann REQUIRED)
find_package(tinyobjloader REQUIRED)
find_library(OPENSUBDIV osdCPU REQUIRED)
find_library(OPENMESH_CORE OpenMeshCore REQUIRED)
find_library(OPENMESH_TOOLS OpenMeshTools REQUIRED)

if(NOT TARGET arris_peers)
  add_subdirectory(../peers peers)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(arris_bench ${sources} ../oracles/blender/blender.cpp)
arris_set_options(arris_bench)
target_link_libraries(arris_bench PRIVATE
  arris::plugins arris::io arris_peers absl::flat_hash_set absl::strings absl::str_format
  meshoptimizer::meshoptimizer nanoflann::nanoflann tinyobjloader::tinyobjloader
  ${OPENMESH_CORE} ${OPENMESH_TOOLS} ${OPENSUBDIV} ${CMAKE_DL_LIBS})
target_compile_definitions(arris_bench PRIVATE
  ARRIS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ARRIS_MESHES_DIR="${ARRIS_MESHES_DIR}"
  ARRIS_BINARY_DIR="${PROJECT_BINARY_DIR}"
  ARRIS_COMPILER="${CMAKE_CXX_COMPILER}")

add_executable(arris_timed_call baseline/timed_call.cpp)
arris_set_options(arris_timed_call)
target_include_directories(arris_timed_call PRIVATE ..)
target_link_libraries(arris_timed_call PRIVATE arris::operators arris::io)
add_dependencies(arris_bench arris_program arris_timed_call)

# Surface_mesh needs none of what CGAL's own target adds, and -frounding-math would slow every job.
set_source_files_properties(kernel_peers.cpp PROPERTIES
  COMPILE_DEFINITIONS "CGAL_DISABLE_GMP;CGAL_DISABLE_ROUNDING_MATH_CHECK")
