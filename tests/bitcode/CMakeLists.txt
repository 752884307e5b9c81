# Bitcode beside text, with LLVM's assembler and verifier as peers. Give the program the paths of
# other .ll files to check those instead of the project's own.
add_executable(test_bitcode bitcode.c describe.c random_edits.c)
target_link_libraries(test_bitcode PRIVATE test_harness)
add_test(NAME bitcode COMMAND test_bitcode WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/..)
