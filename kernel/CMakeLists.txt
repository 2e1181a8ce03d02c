find_package(Boost REQUIRED CONFIG)
find_package(spdlog REQUIRED)

arris_add_library(kernel)
target_link_libraries(arris_kernel
  PUBLIC absl::status absl::statusor
  PRIVATE absl::strings absl::inlined_vector absl::flat_hash_map absl::flat_hash_set
          $<BUILD_INTERFACE:Boost::headers>)
arris_link_private(arris_kernel spdlog::spdlog)

# As one unit, so that the edits inline the storage and the attribute tables.
get_target_property(sources arris_kernel SOURCES)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP kernel)
if(WIN32)
  # Their dependencies include windows.h.
  set_source_files_properties(src/platform/log.cpp src/platform/threads_tbb.cpp
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

if(ARRIS_WITH_TBB)
  find_package(TBB REQUIRED)
  arris_link_private(arris_kernel TBB::tbb)
  set_source_files_properties(src/platform/threads_plain.cpp PROPERTIES HEADER_FILE_ONLY ON)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(arris_kernel PRIVATE Threads::Threads)
  set_source_files_properties(src/platform/threads_tbb.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
