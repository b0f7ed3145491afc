# The target pgenlib::pgenlib, and KOMET_PGENLIB_PREFIX, which has its headers and licence. It is under the LGPL, so it
# is a shared library, which its users can replace.

# The same in a build folder and in an installation, so that the CPU twins find it wherever they are copied.
set(KOMET_PGENLIB_FOLDER lib/komet)

komet_build_pgenlib()
get_filename_component(KOMET_PGENLIB_PREFIX ${pgenlib_DIR}/../../.. ABSOLUTE)
# Programs are linked with a copy, so that an installation does not look into the cache.
file(COPY ${KOMET_PGENLIB_PREFIX}/lib/libpgenlib.so DESTINATION ${PROJECT_BINARY_DIR}/${KOMET_PGENLIB_FOLDER})
add_library(pgenlib::pgenlib SHARED IMPORTED)
set_target_properties(pgenlib::pgenlib PROPERTIES IMPORTED_SONAME libpgenlib.so
                      IMPORTED_LOCATION ${PROJECT_BINARY_DIR}/${KOMET_PGENLIB_FOLDER}/libpgenlib.so)

# komet_install_pgenlib(COMPONENT LIBRARY_FOLDER LICENCE_FOLDER)
function(komet_install_pgenlib component library_folder licence_folder)
  install(IMPORTED_RUNTIME_ARTIFACTS pgenlib::pgenlib LIBRARY DESTINATION ${library_folder} COMPONENT ${component})
  install(DIRECTORY ${KOMET_PGENLIB_PREFIX}/licenses DESTINATION ${licence_folder} COMPONENT ${component})
endfunction()
