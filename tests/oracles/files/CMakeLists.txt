arris_add_tests(cgal_data ORACLE LIBRARIES arris::io)

find_file(ARRIS_CGAL_DATA data.tar.gz PATHS /usr/share/doc/libcgal-dev NO_DEFAULT_PATH
          DOC "CGAL's archive of meshes; the test over it is skipped without it")
if(ARRIS_CGAL_DATA AND NOT EXISTS ${CMAKE_CURRENT_BINARY_DIR}/data)
  file(ARCHIVE_EXTRACT INPUT ${ARRIS_CGAL_DATA} DESTINATION ${CMAKE_CURRENT_BINARY_DIR})
endif()
target_compile_definitions(cgal_data_tests PRIVATE CGAL_DATA="${CMAKE_CURRENT_BINARY_DIR}/data")
