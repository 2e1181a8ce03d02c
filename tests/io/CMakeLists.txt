arris_add_tests(io LIBRARIES arris::plugins)
target_sources(io_tests PRIVATE ../fuzz/check_file.cpp ../fuzz/check_steps.cpp)
