find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.c)
add_library(test_harness STATIC ${harness_sources})
target_include_directories(test_harness PUBLIC .)
target_link_libraries(test_harness PUBLIC irfacts_core PkgConfig::CMOCKA)

# Each unit/NAME.c is one cmocka program, run from this folder.
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE test_harness)
  add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

# Suites that need more than that have a folder with a CMakeLists.txt of their own.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
