find_package(Boost REQUIRED CONFIG)
find_package(spdlog REQUIRED)

arris_add_library(kernel)
target_link_libraries(arris_kernel
  PUBLIC absl::status absl::statusor
  PRIVATE absl::strings absl::inlined_vector absl::flat_hash_map absl::flat_hash_set
          spdlog::spdlog $<BUILD_INTERFACE:Boost::headers>)

# As one unit, so that the edits inline the storage and the attribute tables.
get_target_property(sources arris_kernel SOURCES)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP kernel)

if(ARRIS_WITH_TBB)
  find_package(TBB REQUIRED)
  target_link_libraries(arris_kernel PRIVATE TBB::tbb)
  set_source_files_properties(src/platform/threads_plain.cpp PROPERTIES HEADER_FILE_ONLY ON)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(arris_kernel PRIVATE Threads::Threads)
  set_source_files_properties(src/platform/threads_tbb.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
