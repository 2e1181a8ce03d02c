arris_add_tests(everyday_oracle ORACLE LIBRARIES arris::operators arris::io arris_peers)
