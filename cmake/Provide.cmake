# Builds Kokkos, Kokkos Kernels and Highway where find_package has none, and pgenlib. The source is the first of:
#
#   1. the tree that KOMET_KOKKOS_SOURCE, KOMET_KOKKOS_KERNELS_SOURCE, KOMET_HIGHWAY_SOURCE or KOMET_PGENLIB_SOURCE names;
#   2. the pinned release below, through FetchContent;
#   3. Debian's, through scripts/debian/source, on a machine that cannot fetch.
#
# Each is installed into the cache and then found like any other copy. So all presets and checkouts share one build,
# Komet's flags stay out of it, and the rest of Komet's CMake knows only one case.

include(FetchContent)

set(pinned_kokkos 5.0.2)
set(kokkos_releases https://github.com/kokkos)
set(KOMET_KOKKOS_URL ${kokkos_releases}/kokkos/releases/download/${pinned_kokkos}/kokkos-${pinned_kokkos}.tar.gz
    CACHE STRING "Where the pinned release is, or a copy of it")
set(KOMET_KOKKOS_SHA256 188817bb452ca805ee8701f1c5adbbb4fb83dc8d1c50624566a18a719ba0fa5e CACHE STRING "Its hash")
set(KOMET_KOKKOS_KERNELS_URL
    ${kokkos_releases}/kokkos-kernels/releases/download/${pinned_kokkos}/kokkos-kernels-${pinned_kokkos}.tar.gz
    CACHE STRING "Where the pinned release is, or a copy of it")
set(KOMET_KOKKOS_KERNELS_SHA256 7c7af2c3659ecc620cc7b7016876330d9f288e8c6fd7b70b70907687df823b43 CACHE STRING "Its hash")
set(KOMET_HIGHWAY_URL https://github.com/google/highway/archive/refs/tags/1.2.0.tar.gz
    CACHE STRING "Where the pinned release is, or a copy of it")
set(KOMET_HIGHWAY_SHA256 7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343 CACHE STRING "Its hash")
set(KOMET_PGENLIB_URL https://github.com/chrchang/plink-ng/archive/refs/tags/v2.0.0-a.6.16.tar.gz
    CACHE STRING "Where the pinned release is, or a copy of it")
set(KOMET_PGENLIB_SHA256 eb2a15ae9cd9106d233850912255bfec4e5d5c32a2fb24e34db265ccf9fb9f52 CACHE STRING "Its hash")

# The build tool may run CMake again in another environment.
foreach(variable IN ITEMS KOMET_KOKKOS_SOURCE KOMET_KOKKOS_KERNELS_SOURCE KOMET_HIGHWAY_SOURCE KOMET_PGENLIB_SOURCE)
  if(DEFINED ENV{${variable}})
    set(${variable} "$ENV{${variable}}" CACHE PATH "A source tree to build" FORCE)
  endif()
endforeach()

# As in scripts/lib/common.sh.
foreach(folder IN ITEMS "${PROJECT_SOURCE_DIR}/build/.cache/komet" "$ENV{HOME}/.cache/komet" "$ENV{XDG_CACHE_HOME}/komet"
                        "$ENV{KOMET_CACHE}")
  if(NOT folder MATCHES "^(/[.]cache/komet|/komet|)$")
    get_filename_component(komet_cache "${folder}" REALPATH)
  endif()
endforeach()

# What an earlier run built is chosen afresh, since the options may have changed.
function(komet_forget_built)
  foreach(package IN ITEMS Kokkos KokkosKernels hwy)
    if("${${package}_DIR}" STREQUAL "${KOMET_BUILT_${package}}")
      unset(${package}_DIR CACHE)
    endif()
  endforeach()
endfunction()

# komet_find_installed(PACKAGE [VERSION]): find_package, unless the user wants this one built.
macro(komet_find_installed package)
  set(is_kokkos OFF)
  if("${package}" MATCHES Kokkos)
    set(is_kokkos ON)
  endif()
  set(root "${${package}_ROOT}$ENV{${package}_ROOT}")
  if((is_kokkos AND (KOMET_OWN_KOKKOS OR KOMET_KOKKOS_SOURCE))
     OR ("${package}" STREQUAL "KokkosKernels" AND KOMET_KOKKOS_KERNELS_SOURCE)
     OR ("${package}" STREQUAL "hwy" AND KOMET_HIGHWAY_SOURCE))
    set(${package}_FOUND OFF)
  else()
    find_package(${package} ${ARGN} CONFIG QUIET)
    if(root AND NOT ${package}_FOUND)
      message(FATAL_ERROR "${package}_ROOT is set, but there is no usable ${package} in ${root}")
    endif()
  endif()
endmacro()

# Sets `can_fetch`. FetchContent itself would stop at a failure, and leave no other way.
function(komet_can_fetch name)
  set(status 1)
  if(KOMET_FETCH AND EXISTS ${komet_cache}/downloads/${KOMET_${name}_SHA256}.tar.gz)
    set(status 0)
  elseif(KOMET_FETCH AND NOT "${KOMET_${name}_URL}" STREQUAL "${KOMET_${name}_OUT_OF_REACH}")
    file(DOWNLOAD ${KOMET_${name}_URL} STATUS status RANGE_END 0 TIMEOUT 15)
    list(GET status 0 status)
  endif()
  if(KOMET_FETCH AND NOT status EQUAL 0)  # A firewall may make each try wait.
    set(KOMET_${name}_OUT_OF_REACH "${KOMET_${name}_URL}" CACHE INTERNAL "")
  endif()
  string(COMPARE EQUAL ${status} 0 can_fetch)
  return(PROPAGATE can_fetch)
endfunction()

# komet_choose_source(NAME PACKAGE [PINNED] [DEBIAN ARGUMENT...]): by the routes that fit. Sets `source` to a folder,
# or to `pinned`, and `identity` to what tells that source from any other.
function(komet_choose_source name package)
  cmake_parse_arguments(PARSE_ARGV 2 fits "PINNED" "" "DEBIAN")
  set(source "${KOMET_${name}_SOURCE}")
  if(NOT source AND fits_PINNED)
    komet_can_fetch(${name})
    if(can_fetch)
      set(source pinned)
      set(identity ${KOMET_${name}_SHA256})
      return(PROPAGATE source identity)
    endif()
  endif()
  if(NOT source AND fits_DEBIAN)
    execute_process(COMMAND ${CMAKE_COMMAND} -E env KOMET_CACHE=${komet_cache} ${PROJECT_SOURCE_DIR}/scripts/debian/source ${fits_DEBIAN}
                    OUTPUT_VARIABLE source OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
  set(mark CMakeLists.txt)
  set(way_out "Set ${package}_ROOT to where it is installed, or")
  if(package STREQUAL "pgenlib")
    set(mark include/pgenlib_read.cc)
    set(way_out "Leave .pgen out with -DKOMET_WITH_PGENLIB=OFF, or set")
    if(EXISTS "${source}/2.0")
      string(APPEND source /2.0)
    endif()
  endif()
  if(NOT source)
    message(FATAL_ERROR "${package} is missing, and no release that fits could be fetched. ${way_out} the environment "
                        "variable KOMET_${name}_SOURCE to its source.")
  elseif(NOT EXISTS "${source}/${mark}")
    message(FATAL_ERROR "KOMET_${name}_SOURCE is '${source}', which holds no ${mark}")
  endif()
  file(REAL_PATH "${source}" source)
  file(SHA256 "${source}/${mark}" identity)
  string(APPEND identity " ${source}")
  return(PROPAGATE source identity)
endfunction()

# komet_build_library(NAME PACKAGE OPTION...): builds `source` unless the cache has it, and sets PACKAGE_DIR.
function(komet_build_library name package)
  set(options ${ARGN} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
              -DCMAKE_CXX_STANDARD=20 -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF
              -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_SYSROOT=${CMAKE_SYSROOT})
  string(SHA256 key "${identity} ${options} ${CMAKE_CXX_COMPILER_VERSION} ${CUDAToolkit_BIN_DIR} ${CUDAToolkit_VERSION}")
  string(SUBSTRING ${key} 0 12 key)
  string(TOLOWER ${name} folder)
  string(REPLACE _ - folder ${folder})
  set(prefix ${komet_cache}/${folder}-${key})
  set(${package}_DIR ${prefix}/lib/cmake/${package} CACHE PATH "The folder of its CMake package" FORCE)
  set(KOMET_BUILT_${package} ${${package}_DIR} CACHE INTERNAL "")
  # The lock holds off a concurrent run, and the mark, written last, tells a whole folder from an interrupted one.
  file(LOCK ${prefix}.lock GUARD FUNCTION)
  if(EXISTS ${prefix}/.complete)
    return()
  endif()

  if(source STREQUAL "pinned")
    message(NOTICE "==> Fetching ${KOMET_${name}_URL}")
    # With no such SOURCE_SUBDIR, it is unpacked and not added to this build.
    FetchContent_Declare(komet_${folder} URL ${KOMET_${name}_URL} URL_HASH SHA256=${KOMET_${name}_SHA256}
                         DOWNLOAD_DIR ${komet_cache}/downloads DOWNLOAD_NAME ${KOMET_${name}_SHA256}.tar.gz
                         DOWNLOAD_EXTRACT_TIMESTAMP OFF SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(komet_${folder})
    set(source ${komet_${folder}_SOURCE_DIR})
  endif()

  set(project -S ${source})
  set(way_out "Set ${package}_ROOT to an installed one")
  if(package STREQUAL "pgenlib")
    if(EXISTS ${source}/2.0)
      string(APPEND source /2.0)
    endif()
    set(project -S ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pgenlib -DSOURCE=${source})
    set(way_out "Leave .pgen out with -DKOMET_WITH_PGENLIB=OFF")
  endif()

  message(NOTICE "==> Building ${package} into ${prefix}")
  file(REMOVE_RECURSE ${prefix} ${prefix}.scratch)
  # Kokkos hands a command to nvcc only if the command starts with the compiler, so no launcher may come first.
  set(cmake ${CMAKE_COMMAND} -E env --unset=CMAKE_CXX_COMPILER_LAUNCHER CMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE})
  if(CUDAToolkit_BIN_DIR)
    # Kokkos's nvcc_wrapper reads the first, and CMake the second.
    list(APPEND cmake CUDA_ROOT=${CUDAToolkit_BIN_DIR}/.. CUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..)
  endif()
  list(APPEND cmake ${CMAKE_COMMAND})
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  execute_process(COMMAND ${cmake} -G ${CMAKE_GENERATOR} ${project} -B ${prefix}.scratch -DCMAKE_INSTALL_PREFIX=${prefix} ${options}
                  OUTPUT_FILE ${prefix}.log ERROR_FILE ${prefix}.log RESULT_VARIABLE failed)
  if(NOT failed)
    execute_process(COMMAND ${cmake} --build ${prefix}.scratch --config Release --target install --parallel ${cores}
                    OUTPUT_FILE ${prefix}.log ERROR_FILE ${prefix}.log RESULT_VARIABLE failed)
  endif()
  if(failed)
    message(FATAL_ERROR "${package} could not be built from ${source}. The log is ${prefix}.log. ${way_out}, "
                        "or on Debian 12 give -DKOMET_FETCH=OFF to build Debian's.")
  endif()

  # Komet's packages carry the library, and so must carry these.
  file(GLOB licences LIST_DIRECTORIES false ${source}/LICENSE* ${source}/Copyright* ${source}/COPYRIGHT*)
  file(COPY ${licences} DESTINATION ${prefix}/licenses/${folder})
  file(TOUCH ${prefix}/.complete)
  file(REMOVE_RECURSE ${prefix}.scratch)
endfunction()

function(komet_build_kokkos)
  set(options -DKokkos_ENABLE_SERIAL=ON)
  if(NOT KOMET_BACKEND STREQUAL "Serial")
    list(APPEND options -DKokkos_ENABLE_OPENMP=ON)
  endif()
  foreach(architecture IN LISTS KOMET_KOKKOS_ARCH)
    list(APPEND options -DKokkos_ARCH_${architecture}=ON)
  endforeach()
  set(routes PINNED DEBIAN kokkos)
  if(KOMET_BACKEND STREQUAL "Cuda")
    list(APPEND routes ${CUDAToolkit_VERSION_MAJOR})
    # Kokkos 5 needs CUDA 12.2. It also calls the driver's library, so its programs do not load where there is none,
    # and could not hand over to their CPU twins. So Debian 12 keeps its own.
    cmake_host_system_information(RESULT system QUERY DISTRIB_PRETTY_NAME)
    if(CUDAToolkit_VERSION VERSION_LESS 12.2 OR (system MATCHES "^Debian GNU/Linux 12 " AND NOT KOMET_FETCH STREQUAL "always"))
      list(REMOVE_ITEM routes PINNED)
    endif()
  endif()
  komet_choose_source(KOKKOS Kokkos ${routes})
  if(KOMET_BACKEND STREQUAL "Cuda")
    list(APPEND options -DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_CONSTEXPR=ON)
    if(NOT source STREQUAL "pinned")  # Kokkos 5 has no other way.
      list(APPEND options -DKokkos_ENABLE_CUDA_LAMBDA=ON)
    endif()
  endif()
  komet_build_library(KOKKOS Kokkos ${options})
endfunction()

# It builds only against the Kokkos of its own release.
function(komet_build_kokkos_kernels)
  set(routes PINNED)
  if(Kokkos_VERSION MATCHES "^3[.]4[.]")
    set(routes DEBIAN kokkos-kernels)
  elseif(NOT Kokkos_VERSION VERSION_EQUAL pinned_kokkos)
    set(routes "")
  endif()
  komet_choose_source(KOKKOS_KERNELS KokkosKernels ${routes})
  if("CUDA" IN_LIST Kokkos_DEVICES)
    # In a conda environment, the folder of the headers and libraries is not that of nvcc.
    set(blas -DKokkosKernels_ENABLE_TPL_CUBLAS=ON -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF
             -DKokkosKernels_ENABLE_TPL_CUSOLVER=OFF -DCUDA_TOOLKIT_ROOT_DIR=${CUDAToolkit_TARGET_DIR})
  else()
    # Being told how OpenBLAS spells its symbols saves needing a Fortran compiler to find out.
    set(blas -DKokkosKernels_ENABLE_TPL_BLAS=ON "-DF77_BLAS_MANGLE=(name,NAME) name ## _"
             -DBLAS_LIBRARIES=openblas -DBLAS_LIBRARY_DIRS=${openblas_LIBDIR}
             -DLAPACK_LIBRARIES=openblas -DLAPACK_LIBRARY_DIRS=${openblas_LIBDIR})
  endif()
  # Without explicit instantiation there is little to compile, and GEMM still goes to the BLAS.
  komet_build_library(KOKKOS_KERNELS KokkosKernels -DKokkos_DIR=${Kokkos_DIR} -DKokkosKernels_ADD_DEFAULT_ETI=OFF ${blas})
endfunction()

function(komet_build_highway)
  komet_choose_source(HIGHWAY hwy PINNED DEBIAN highway)
  komet_build_library(HIGHWAY hwy -DHWY_FORCE_STATIC_LIBS=ON -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF
                      -DHWY_ENABLE_TESTS=OFF)
endfunction()

function(komet_build_pgenlib)
  komet_choose_source(PGENLIB pgenlib PINNED DEBIAN plink2)
  file(SHA256 ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pgenlib/CMakeLists.txt recipe)
  string(APPEND identity " ${recipe}")
  # So the CUDA presets share the others' build.
  set(CUDAToolkit_BIN_DIR "")
  set(CUDAToolkit_VERSION "")
  komet_build_library(PGENLIB pgenlib)
endfunction()

# Sets KOMET_CARRIED_PREFIXES to the libraries that were built here, which an installation carries. Also writes
# dependencies.cmake, a script for `cmake -C` that gives another project the same three.
function(komet_describe_libraries)
  set(carried "")
  set(script "")
  foreach(package IN ITEMS Kokkos KokkosKernels hwy)
    cmake_path(IS_PREFIX komet_cache "${${package}_DIR}" is_ours)
    if(is_ours)
      string(REGEX REPLACE "/lib/cmake/[^/]+$" "" prefix "${${package}_DIR}")
      list(APPEND carried ${prefix})
    endif()
    if(${package}_DIR)
      string(APPEND script "set(${package}_DIR [[${${package}_DIR}]] CACHE PATH \"\")\n")
    endif()
  endforeach()
  set(KOMET_CARRIED_PREFIXES "${carried}" CACHE INTERNAL "")
  file(WRITE ${PROJECT_BINARY_DIR}/dependencies.cmake "${script}")
endfunction()
