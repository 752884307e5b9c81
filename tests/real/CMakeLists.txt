# A slice of each kind of real run; tests/campaign runs them all.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME real_libraries
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/libraries.py $<TARGET_FILE:irfacts>
                 ${CMAKE_CURRENT_BINARY_DIR}/ir --programs hashes fonts)
add_test(NAME real_csmith
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/csmith.py $<TARGET_FILE:irfacts>
                 --programs 15)
add_test(NAME instrument
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/instrument.py $<TARGET_FILE:irfacts>)
add_test(NAME real_releases
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/releases.py $<TARGET_FILE:irfacts>
                 ${CMAKE_CURRENT_BINARY_DIR}/ir --sources fonts.c)
