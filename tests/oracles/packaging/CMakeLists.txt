foreach(case installed_plugin installed_library installed_headers debian_package fetch_content)
  add_test(NAME Packaging.${case}
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/packaging_test.sh ${case}
                   ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${PROJECT_VERSION})
  set_tests_properties(Packaging.${case} PROPERTIES
    LABELS oracle ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endforeach()
set_tests_properties(Packaging.fetch_content PROPERTIES PROCESSORS 2 TIMEOUT 1800)

# Never built: it gives clang-tidy the flags for this file.
add_library(packaging_consumer OBJECT EXCLUDE_FROM_ALL consumer/main_job.cpp)
target_link_libraries(packaging_consumer PRIVATE arris::plugins)
