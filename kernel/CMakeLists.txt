find_package(Boost REQUIRED CONFIG)
find_package(spdlog REQUIRED)
find_package(TBB REQUIRED)

arris_add_library(kernel)
target_link_libraries(arris_kernel
  PUBLIC absl::status absl::statusor
  PRIVATE absl::strings absl::inlined_vector spdlog::spdlog TBB::tbb
          $<BUILD_INTERFACE:Boost::headers>)
