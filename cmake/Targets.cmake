# Gives each of the target's sources its folder as its group in a unity build.
function(komet_group_by_folder target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "[.]cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base} NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
    cmake_path(GET name PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# komet_set_options(TARGET): the compiler options of all of Komet's own code.
function(komet_set_options target)
  # A fused multiply-add rounds once where the formulas round twice, and records must match on every machine.
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                           -Wno-sign-conversion)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${KOMET_WARNINGS_AS_ERRORS} KOMET_OWN_TARGET ON)
  # So a name in an unnamed namespace must be unique in its target.
  if(KOMET_UNITY_BUILD STREQUAL "target")
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  elseif(KOMET_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # Once all of its sources have been added.
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]] CALL komet_group_by_folder ${target})")
  endif()
endfunction()

# komet_set_host_options(TARGET): the same for a library that has no kernel. Under the sanitizers, -O1 would double the
# time that it takes to compile.
function(komet_set_host_options target)
  komet_set_options(${target})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Sanitize>:-Og>)
endfunction()

# komet_use_kokkos(TARGET): lets the target's sources include Kokkos. With CUDA, all of them then go through nvcc.
function(komet_use_kokkos target)
  target_link_libraries(${target} PRIVATE Kokkos::kokkos)
  # The tests' header is precompiled without Kokkos's flags.
  set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  if(KOMET_KOKKOS_MAY_WARN)
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
  endif()
  if(KOMET_PLATFORM STREQUAL "cuda")
    set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "${KOMET_NVCC_LAUNCHER}")
    target_compile_options(${target} PRIVATE --fmad=false --expt-relaxed-constexpr -Wno-deprecated-gpu-targets
                           "$<$<BOOL:${KOMET_WARNINGS_AS_ERRORS}>:SHELL:-Xcudafe --promote_warnings>")
    target_compile_definitions(${target} PRIVATE FMT_USE_CONSTEXPR=1)  # fmt 9 misjudges nvcc.
  else()
    target_compile_options(${target} PRIVATE -fopenmp-simd)  # Honours `omp simd` on the Serial backend too.
  endif()
endfunction()

# komet_add_library(NAME SOURCE...): the current folder as the library Komet::NAME.
# Each folder gets an include root of its own, so that <komet/NAME/...> resolves only in targets that link it.
function(komet_add_library name)
  set(include_root "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${include_root}/komet")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${include_root}/komet/${name}" SYMBOLIC)

  add_library(komet_${name} STATIC ${ARGN})
  add_library(Komet::${name} ALIAS komet_${name})
  target_include_directories(komet_${name} PUBLIC "$<BUILD_INTERFACE:${include_root}>")
  target_compile_features(komet_${name} PUBLIC cxx_std_20)
  set_target_properties(komet_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  komet_set_host_options(komet_${name})
endfunction()

# komet_add_kokkos_sources(NAME SOURCE...): the sources of Komet::NAME that include Kokkos, as the object library
# komet_NAME_kokkos. They are kept apart so that nvcc, which is slow and cannot compile host vector code, sees no other.
function(komet_add_kokkos_sources name)
  set(objects komet_${name}_kokkos)
  add_library(${objects} OBJECT ${ARGN})
  target_include_directories(${objects} PRIVATE $<TARGET_PROPERTY:komet_${name},INTERFACE_INCLUDE_DIRECTORIES>)
  set_target_properties(${objects} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  komet_set_options(${objects})
  komet_use_kokkos(${objects})
  target_link_libraries(${objects} PRIVATE fmt::fmt)
  target_sources(komet_${name} PRIVATE $<TARGET_OBJECTS:${objects}>)
endfunction()

# komet_link_kokkos_sources(NAME LIBRARY...): what those sources alone use.
function(komet_link_kokkos_sources name)
  target_link_libraries(komet_${name}_kokkos PRIVATE ${ARGN})
  foreach(library IN LISTS ARGN)
    target_link_libraries(komet_${name} INTERFACE $<LINK_ONLY:${library}>)
  endforeach()
endfunction()
