# Finds the serial HDF5, as PkgConfig::hdf5, and makes the target komet_hdf5 for this build's own use.

# Debian's plain name may stand for a build that needs MPI.
pkg_search_module(hdf5 QUIET IMPORTED_TARGET hdf5-serial>=1.10.5 hdf5>=1.10.5)
if(NOT hdf5_FOUND)
  return()
endif()

add_library(komet_hdf5 INTERFACE IMPORTED)
target_include_directories(komet_hdf5 INTERFACE ${hdf5_INCLUDE_DIRS})

# Debian's shared library loads libcurl and thirty others, which adds 10 ms and 7 MB to every start of a program. So
# programs take what they use from its archive, which is not fit for a shared library.
if(hdf5_MODULE_NAME MATCHES "^hdf5-serial")
  find_library(KOMET_HDF5_ARCHIVE libhdf5.a HINTS ${hdf5_LIBRARY_DIRS} NO_DEFAULT_PATH)
endif()
if(KOMET_HDF5_ARCHIVE)
  add_library(komet_hdf5_archive STATIC IMPORTED)
  set_target_properties(komet_hdf5_archive PROPERTIES IMPORTED_LOCATION ${KOMET_HDF5_ARCHIVE}
                                                      INTERFACE_LINK_LIBRARIES "sz;ZLIB::ZLIB;${CMAKE_DL_LIBS}")
  target_link_libraries(komet_hdf5 INTERFACE
                        $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,komet_hdf5_archive,PkgConfig::hdf5>)
else()
  target_link_libraries(komet_hdf5 INTERFACE PkgConfig::hdf5)
endif()
