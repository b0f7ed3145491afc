# The environment has no bytecode at first, and compiling its libraries again would take most of each test's time.
set(keep_bytecode PYTHONDONTWRITEBYTECODE=unset:)

# A test for each file, so that they run side by side.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_test(NAME Python.${name} COMMAND ${KOMET_PYTHON_PROGRAM} -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(Python.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT OMP_WAIT_POLICY=passive ENVIRONMENT_MODIFICATION
    "PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;${keep_bytecode}")
endforeach()
