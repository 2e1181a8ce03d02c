arris_add_tests(everyday LIBRARIES arris::operators arris::io)
