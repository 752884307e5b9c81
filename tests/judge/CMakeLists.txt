file(GLOB machine_sources CONFIGURE_DEPENDS machine/*.c)
add_library(judge_machine STATIC ${machine_sources})
target_include_directories(judge_machine PUBLIC .)
target_link_libraries(judge_machine PUBLIC irfacts_core)
# A campaign spends its time here, whatever the library is built with.
target_compile_options(judge_machine PUBLIC -O2)

file(GLOB judge_sources CONFIGURE_DEPENDS check/*.c generate/*.c)
add_executable(judge main.c precision.c session.c ${judge_sources})
target_link_libraries(judge PRIVATE judge_machine)

add_executable(test_machine machine_test.c)
target_link_libraries(test_machine PRIVATE judge_machine test_harness)

add_test(NAME machine COMMAND test_machine)
add_test(NAME judge_generated COMMAND judge --functions 30000)
file(GLOB_RECURSE case_files CONFIGURE_DEPENDS ../cases/*.ll)
add_test(NAME judge_cases COMMAND judge ${case_files})
