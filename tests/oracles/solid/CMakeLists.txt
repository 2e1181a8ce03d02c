arris_add_tests(solid_oracle ORACLE LIBRARIES arris::plugins arris_peers)
