# The C interface, through the public header and the static library alone. `mmap` is wrapped so that
# a test can make memory run out.
add_executable(test_api api.c)
target_link_libraries(test_api PRIVATE irfacts::static PkgConfig::CMOCKA)
add_test(NAME api COMMAND test_api)

add_executable(test_api_memory memory.c)
target_link_libraries(test_api_memory PRIVATE irfacts::static PkgConfig::CMOCKA)
target_link_options(test_api_memory PRIVATE LINKER:--wrap=mmap,--wrap=munmap)
add_test(NAME api_memory COMMAND test_api_memory)
