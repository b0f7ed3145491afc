if(NOT SKBUILD)
  set(Python_EXECUTABLE ${KOMET_PYTHON_PROGRAM})
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# All that needs no Python, and then the module.
komet_add_library(python calls.cpp rows.cpp)
target_link_libraries(komet_python PUBLIC Komet::apps)
nanobind_add_module(komet_module NB_SUPPRESS_WARNINGS module.cpp)
target_link_libraries(komet_module PRIVATE Komet::python)
target_compile_definitions(komet_module PRIVATE KOMET_VERSION="${PROJECT_VERSION}")
# Another package in the process may have a Kokkos or a Highway of its own.
target_link_options(komet_module PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(komet_module PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY komet)
komet_set_options(komet_module)
# nanobind's own sources are not for clang-tidy.
get_property(targets DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX ^nanobind)
set_target_properties(${targets} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

if(NOT SKBUILD)
  # With this folder of the build in PYTHONPATH, the package runs from its source.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/komet)
  file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} komet/*)
  foreach(file IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${CMAKE_CURRENT_BINARY_DIR}/${file} SYMBOLIC)
  endforeach()
  return()
endif()

# A wheel has the component `python`. The module and the command both look for shared libraries in the package's
# folder.
set_target_properties(komet_module PROPERTIES INSTALL_RPATH $ORIGIN)
set_target_properties(komet PROPERTIES
  INSTALL_RPATH $ORIGIN/../lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/komet)
set_target_properties(komet_module komet PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS komet_module LIBRARY DESTINATION komet COMPONENT python)
install(TARGETS komet RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
if(KOMET_WITH_PGENLIB)
  komet_install_pgenlib(python komet komet)
endif()
foreach(prefix IN LISTS KOMET_CARRIED_PREFIXES)
  install(DIRECTORY ${prefix}/licenses DESTINATION komet OPTIONAL COMPONENT python)
endforeach()
