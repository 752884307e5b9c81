# Each test_NAME.py runs the command as a user would.
find_program(PYTEST pytest-3 REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ command_ name ${name})
  add_test(NAME ${name} COMMAND ${PYTEST} -q -p no:cacheprovider ${script})
  set_property(TEST ${name} PROPERTY ENVIRONMENT IRFACTS=$<TARGET_FILE:irfacts>
                                                 SANITIZE=${IRFACTS_SANITIZE} PYTHONDONTWRITEBYTECODE=1)
endforeach()
