arris_add_tests(cgal_data ORACLE LIBRARIES arris::io arris_peers)
