find_package(Boost REQUIRED CONFIG)
find_package(Eigen3 REQUIRED CONFIG)
find_package(hwy REQUIRED GLOBAL)
find_package(nanoflann REQUIRED)

arris_add_library(operators)
# Highway includes each of these again for every instruction set.
file(GLOB_RECURSE lanes CONFIGURE_DEPENDS src/*_lanes.cpp)
set_source_files_properties(${lanes} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(arris_operators
  PUBLIC arris::kernel
  PRIVATE absl::strings absl::str_format absl::flat_hash_map absl::flat_hash_set
          absl::inlined_vector
          $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:Eigen3::Eigen>
          $<BUILD_INTERFACE:nanoflann::nanoflann>)
arris_link_private(arris_operators hwy::hwy)
# Eigen's vector code sums in an order that depends on the processor.
target_compile_definitions(arris_operators PRIVATE EIGEN_DONT_VECTORIZE EIGEN_MPL2_ONLY)
