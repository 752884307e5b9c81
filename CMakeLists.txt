cmake_minimum_required(VERSION 3.21)

file(STRINGS include/irfacts.h version_lines REGEX "^#define IRF_(ABI_)?VERSION ")
string(REGEX MATCH "\"(.*)\".* ([0-9]+)$" matched "${version_lines}")
set(abi_version ${CMAKE_MATCH_2})
project(irfacts VERSION ${CMAKE_MATCH_1} LANGUAGES C
        DESCRIPTION "Proves facts about LLVM IR, explains them and writes them back")

option(IRFACTS_TESTS "Build the tests" OFF)
option(IRFACTS_WERROR "Treat warnings as errors" OFF)
option(IRFACTS_INSTALL "Make rules to install and package" ${PROJECT_IS_TOP_LEVEL})
option(IRFACTS_STATIC_COMMAND "Link the C library into the command" ${PROJECT_IS_TOP_LEVEL})
set(IRFACTS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
option(IRFACTS_LTO "Optimise a release build at link time" ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ${IRFACTS_LTO})

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    $<$<BOOL:${IRFACTS_WERROR}>:-Werror>)
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # `rep stos` is slow to start on a small struct.
  add_compile_options($<$<CONFIG:Release>:-mstringop-strategy=libcall>)
endif()
if(IRFACTS_SANITIZE)
  add_compile_options(-fsanitize=${IRFACTS_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${IRFACTS_SANITIZE})
endif()
if(IRFACTS_SANITIZE MATCHES address)
  add_compile_definitions(IRF_ADDRESS_SANITIZER)
elseif(IRFACTS_SANITIZE MATCHES memory)
  add_compile_definitions(IRF_MEMORY_SANITIZER)
endif()

find_package(Threads REQUIRED)
find_path(XXHASH_FOLDER xxhash.h REQUIRED)
find_library(IBERTY_LIBRARY libiberty.a REQUIRED)

# Every layer, with its internal symbols: what the libraries are made of and the tests link.
include(cmake/embed_page.cmake)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
add_library(irfacts_core STATIC ${core_sources})
target_include_directories(irfacts_core PUBLIC include src PRIVATE ${XXHASH_FOLDER})
target_link_libraries(irfacts_core PUBLIC Threads::Threads ${IBERTY_LIBRARY})

# The command sees only the public header, but is optimised together with the library.
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(irfacts ${command_sources})
add_executable(irfacts::command ALIAS irfacts)
target_include_directories(irfacts PRIVATE include)
target_link_libraries(irfacts PRIVATE $<LINK_ONLY:irfacts_core>)
if(IRFACTS_STATIC_COMMAND AND NOT IRFACTS_SANITIZE)
  target_link_options(irfacts PRIVATE -static-pie) # the dynamic loader is a tenth of a short run
endif()

include(cmake/libraries.cmake)
if(IRFACTS_INSTALL)
  include(cmake/install.cmake)
endif()

if(IRFACTS_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
