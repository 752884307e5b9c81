cmake_minimum_required(VERSION 3.21)
project(irfacts VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Proves facts about LLVM IR, explains them and writes them back")

option(IRFACTS_TESTS "Build the tests" OFF)
option(IRFACTS_WERROR "Treat warnings as errors" OFF)
set(IRFACTS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    $<$<BOOL:${IRFACTS_WERROR}>:-Werror>)
if(IRFACTS_SANITIZE)
  add_compile_options(-fsanitize=${IRFACTS_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${IRFACTS_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET libxxhash jansson)

# Every layer, with its internal symbols: what the libraries are made of and the tests link.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
add_library(irfacts_core STATIC ${core_sources})
target_include_directories(irfacts_core PUBLIC include src)
target_link_libraries(irfacts_core PUBLIC Threads::Threads PkgConfig::DEPENDENCIES iberty)

if(IRFACTS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
