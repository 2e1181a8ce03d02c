set(CGAL_DO_NOT_WARN_ABOUT_CMAKE_BUILD_TYPE TRUE)
find_package(CGAL REQUIRED)

arris_add_tests(cgal ORACLE LIBRARIES CGAL::CGAL)
# CGAL's own assertions then check the editor at every step.
target_compile_options(cgal_tests PRIVATE -g0 -UNDEBUG)
add_dependencies(cgal_tests arris_program)
