arris_add_tests(analysis_oracle ORACLE LIBRARIES arris::plugins arris_peers)
