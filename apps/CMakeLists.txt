# Everything but main is a library, so that tests can reach its parts.
komet_add_library(apps convert.cpp generate.cpp info.cpp plan.cpp view.cpp)
target_link_libraries(komet_apps PUBLIC Komet::analysis Komet::io Komet::metrics komet_program
                                 PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(komet_apps PRIVATE KOMET_VERSION="${PROJECT_VERSION}"
                                              KOMET_HTSLIB_VERSION="$<$<BOOL:${KOMET_WITH_HTSLIB}>:${htslib_VERSION}>")

foreach(folder IN ITEMS analysis comet common eigen program similarity)
  add_subdirectory(${folder})
endforeach()

add_executable(komet main.cpp)
target_link_libraries(komet PRIVATE Komet::apps)
komet_set_options(komet)

# What scripts/setup builds.
add_custom_target(komet_programs)
add_dependencies(komet_programs komet)
if(KOMET_WITH_LATTICE)
  add_subdirectory(lattice)
  add_dependencies(komet_programs komet-lattice)
endif()
include(${PROJECT_SOURCE_DIR}/cmake/CpuTwins.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Emulation.cmake)
