# The Python package, put together in the build folder as it is in its wheel.
if(IRFACTS_SANITIZE)
  return() # an interpreter without the sanitizer cannot load it
endif()
set(Python_EXECUTABLE /usr/bin/python3) # the one that runs pytest-3
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

set(package ${PROJECT_BINARY_DIR}/python/irfacts)
file(GLOB package_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/irfacts/*.py*)
foreach(file ${package_files})
  get_filename_component(name ${file} NAME)
  configure_file(${file} ${package}/${name} COPYONLY)
endforeach()
file(GLOB extension_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/native/*.c)
Python_add_library(irfacts_python MODULE ${extension_sources})
target_link_libraries(irfacts_python PRIVATE irfacts::static)
set_target_properties(irfacts_python PROPERTIES OUTPUT_NAME _core
                      LIBRARY_OUTPUT_DIRECTORY ${package})

add_test(NAME python COMMAND ${PYTEST} -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}
         --doctest-glob=*.md -o doctest_optionflags=ELLIPSIS ${PROJECT_SOURCE_DIR}/docs/python.md
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples)
set_property(TEST python PROPERTY ENVIRONMENT IRFACTS=$<TARGET_FILE:irfacts>
             PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)
