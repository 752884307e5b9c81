add_executable(bench_interface interface.c)
target_link_libraries(bench_interface PRIVATE irfacts::static)
