# What `cmake --install` puts where. The component `programs` runs without `library`.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Every header outside a folder named detail is public.
foreach(name IN ITEMS core comm metrics io analysis run eigen lattice mpi)
  if(NOT TARGET komet_${name})
    continue()
  endif()
  set_target_properties(komet_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS komet_${name} EXPORT KometTargets COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  get_target_property(folder komet_${name} SOURCE_DIR)
  if(NOT name STREQUAL "mpi")
    install(DIRECTORY ${folder}/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/komet/${name} COMPONENT library
            FILES_MATCHING PATTERN *.hpp PATTERN detail EXCLUDE)
  endif()
endforeach()
# ViewSource is a template that needs it.
install(FILES core/detail/host_view.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/komet/core/detail COMPONENT library)
set_target_properties(komet_library PROPERTIES EXPORT_NAME komet)
install(TARGETS komet_library EXPORT KometTargets COMPONENT library)

# A folder of Komet's own keeps these from replacing the system's Kokkos or Highway.
set(carried_folder ${CMAKE_INSTALL_LIBDIR}/komet)
foreach(prefix IN LISTS KOMET_CARRIED_PREFIXES)
  install(DIRECTORY ${prefix}/ DESTINATION ${carried_folder} USE_SOURCE_PERMISSIONS COMPONENT library
          PATTERN .complete EXCLUDE PATTERN pkgconfig EXCLUDE PATTERN licenses EXCLUDE)
  # The programs hold their code too.
  install(DIRECTORY ${prefix}/licenses DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/komet OPTIONAL COMPONENT programs)
endforeach()
if(KOMET_HDF5_ARCHIVE)
  install(FILES /usr/share/doc/libhdf5-dev/copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/komet/licenses/hdf5
          OPTIONAL COMPONENT programs)
endif()

# The package looks for the other libraries where this build found them, after the places that its user names.
set(library_hints "")
foreach(library IN ITEMS Kokkos KokkosKernels hwy)
  cmake_path(SET prefix NORMALIZE "${${library}_DIR}/../../..")
  string(REGEX REPLACE "/$" "" prefix "${prefix}")
  if(${library}_DIR AND NOT prefix IN_LIST KOMET_CARRIED_PREFIXES)
    list(APPEND library_hints "${${library}_DIR}")
  endif()
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Komet)
configure_package_config_file(cmake/KometConfig.cmake.in package/KometConfig.cmake INSTALL_DESTINATION ${package_folder}
                              PATH_VARS carried_folder NO_SET_AND_CHECK_MACRO)
# No release takes anything away, so a later one serves whoever asks for an earlier one.
write_basic_package_version_file(package/KometConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/KometConfig.cmake ${PROJECT_BINARY_DIR}/package/KometConfigVersion.cmake
              cmake/FindLibcsv.cmake cmake/Lapack.cmake
        DESTINATION ${package_folder} COMPONENT library)
install(EXPORT KometTargets NAMESPACE Komet:: DESTINATION ${package_folder} COMPONENT library)

get_target_property(programs komet_programs MANUALLY_ADDED_DEPENDENCIES)
# So they find a cluster's MPI or the OpenMP build of OpenBLAS, which are not in the loader's own folders.
set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(KOMET_WITH_PGENLIB)
  komet_install_pgenlib(programs ${KOMET_PGENLIB_FOLDER} ${CMAKE_INSTALL_DATADIR}/doc/komet)
  file(RELATIVE_PATH way_there ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/${KOMET_PGENLIB_FOLDER})
  set_property(TARGET komet APPEND PROPERTY INSTALL_RPATH $ORIGIN/${way_there})
endif()
install(TARGETS ${programs} COMPONENT programs)
if(TARGET komet_cpu_twins)
  foreach(program IN LISTS programs)
    install(PROGRAMS $<TARGET_FILE:${program}>-cpu TYPE BIN COMPONENT programs)
  endforeach()
  load_cache(${KOMET_CPU_BUILD} READ_WITH_PREFIX twin_ KOMET_CARRIED_PREFIXES)
  foreach(prefix IN LISTS twin_KOMET_CARRIED_PREFIXES)
    install(DIRECTORY ${prefix}/licenses DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/komet OPTIONAL COMPONENT programs)
  endforeach()
endif()
install(FILES README.md CONTRIBUTING.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/komet COMPONENT programs)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/komet COMPONENT programs)
