file(GLOB machine_sources CONFIGURE_DEPENDS machine/*.c)
add_library(judge_machine STATIC ${machine_sources})
target_include_directories(judge_machine PUBLIC .)
target_link_libraries(judge_machine PUBLIC irfacts_core)
# A campaign spends its time here, whatever the library is built with.
target_compile_options(judge_machine PUBLIC -O2)

file(GLOB judge_sources CONFIGURE_DEPENDS check/*.c generate/*.c)
add_library(judge_parts OBJECT main.c precision.c session.c ${judge_sources})
target_link_libraries(judge_parts PUBLIC judge_machine)
add_executable(judge)
target_link_libraries(judge PRIVATE judge_parts)

# mutate.py writes a broken copy of one file here. The linker then leaves the library's own out.
set(mutant ${CMAKE_CURRENT_BINARY_DIR}/mutant.c)
file(TOUCH ${mutant})
add_executable(judge_mutant EXCLUDE_FROM_ALL ${mutant})
target_compile_options(judge_mutant PRIVATE -w -O0)
target_link_libraries(judge_mutant PRIVATE judge_parts)

add_executable(test_machine machine_test.c)
target_link_libraries(test_machine PRIVATE judge_machine test_harness)

add_test(NAME machine COMMAND test_machine)
add_test(NAME judge_generated COMMAND judge --functions 30000)
file(GLOB_RECURSE case_files CONFIGURE_DEPENDS ../cases/*.ll)
add_test(NAME judge_cases COMMAND judge ${case_files})
