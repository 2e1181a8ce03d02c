# CGAL's remodelling algorithms, compiled once for the oracle tests and the benchmark.
if(ARRIS_BUILD_ORACLES OR ARRIS_BUILD_BENCH)
  find_package(Eigen3 REQUIRED CONFIG)
  add_library(arris_peers STATIC cgal_surface.cpp)
  arris_set_options(arris_peers)
  target_include_directories(arris_peers PUBLIC ..)
  target_compile_definitions(arris_peers PRIVATE CGAL_EIGEN3_ENABLED CGAL_DISABLE_GMP CGAL_NO_GMP)
  # CGAL copies unset Eigen matrices, and g++ reports that from inside system headers.
  target_compile_options(arris_peers PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  target_link_libraries(arris_peers PRIVATE Eigen3::Eigen)
endif()
