# Proofs with Z3 of the rewrites and loop counts that the library gives. `test_proofs --long` tries
# every case at 5 or 8 bits, and more of them at 32 and 64.
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

add_executable(test_proofs counts.c encode.c main.c programs.c rewrites.c)
target_link_libraries(test_proofs PRIVATE test_harness PkgConfig::Z3)
add_test(NAME proofs COMMAND test_proofs)
