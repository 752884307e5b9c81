# Builds the example programs against an installed irfacts.
cmake_minimum_required(VERSION 3.21)
project(irfacts_examples C CXX)

find_package(irfacts 0.1 REQUIRED)

add_executable(loops loops.c)
target_link_libraries(loops PRIVATE irfacts::irfacts)

add_executable(annotate annotate.cpp)
target_link_libraries(annotate PRIVATE irfacts::static)
