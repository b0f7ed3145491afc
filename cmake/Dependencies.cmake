# Finds all that Komet links. It names every missing library at once, and writes their Debian packages to
# missing-packages in the build folder, from which scripts/setup installs them.

set(missing "")
set(missing_packages "")

# komet_expect(VARIABLE WHAT DEBIAN_PACKAGE)
macro(komet_expect variable what package)
  if(NOT ${variable})
    string(APPEND missing "\n  - ${what}")
    list(APPEND missing_packages ${package})
  endif()
endmacro()

macro(komet_find name package)
  find_package(${name} QUIET)
  komet_expect(${name}_FOUND ${name} ${package})
endmacro()

list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
find_package(PkgConfig REQUIRED)
komet_find(fmt libfmt-dev)
komet_find(CLI11 libcli11-dev)
komet_find(nlohmann_json nlohmann-json3-dev)
komet_find(ZLIB zlib1g-dev)
komet_find(Libcsv libcsv-dev)
pkg_check_modules(utf8proc QUIET IMPORTED_TARGET libutf8proc)
komet_expect(utf8proc_FOUND utf8proc libutf8proc-dev)

if(KOMET_WITH_HDF5)
  include(${CMAKE_CURRENT_LIST_DIR}/Hdf5.cmake)
  komet_expect(hdf5_FOUND "HDF5 (or leave .h5, .biom and .h5ad out, with -DKOMET_WITH_HDF5=OFF)" libhdf5-dev)
endif()

if(KOMET_WITH_HTSLIB)
  pkg_check_modules(htslib QUIET IMPORTED_TARGET htslib)
  komet_expect(htslib_FOUND "htslib (or leave VCF and BCF out, with -DKOMET_WITH_HTSLIB=OFF)" libhts-dev)
endif()

# Debian's pthread OpenBLAS outranks the OpenMP one where both are installed, and fights OpenMP for the cores.
pkg_get_variable(openblas_folder openblas libdir)
string(REPLACE openblas-pthread openblas-openmp openblas_folder "${openblas_folder}")
if(openblas_folder MATCHES openblas-openmp AND IS_DIRECTORY ${openblas_folder}/pkgconfig AND NOT CMAKE_CROSSCOMPILING)
  set(ENV{PKG_CONFIG_PATH} "${openblas_folder}/pkgconfig:$ENV{PKG_CONFIG_PATH}")
endif()
pkg_check_modules(openblas QUIET IMPORTED_TARGET openblas)
if(KOMET_WITH_EIGENSOLVER)
  include(${CMAKE_CURRENT_LIST_DIR}/Lapack.cmake)
  komet_expect(KOMET_LAPACK "LAPACK (or leave the eigensolver out, with -DKOMET_WITH_EIGENSOLVER=OFF)" libopenblas-openmp-dev)
endif()

if(KOMET_WITH_MPI)
  include(${CMAKE_CURRENT_LIST_DIR}/Mpi.cmake)
  komet_expect(MPI_FOUND "MPI (or leave it out, with -DKOMET_WITH_MPI=OFF)" libmpich-dev)
  if(CMAKE_CROSSCOMPILING)
    komet_expect(MPIEXEC_EXECUTABLE "MPICH's launcher (or leave MPI out, with -DKOMET_WITH_MPI=OFF)" mpich)
  endif()
  # The last is the C library: mpich, or mpi for Open MPI.
  set(names "" ${MPI_CXX_LIB_NAMES})
  list(POP_BACK names mpi_library_name)
endif()

if(KOMET_BUILD_TESTS)
  # Debian's GTest package file fails outright if GoogleMock is not installed beside it, so it is not loaded yet.
  find_path(GMOCK_INCLUDE_DIR gmock/gmock.h HINTS ${GTest_ROOT} ENV GTest_ROOT PATH_SUFFIXES include)
  komet_expect(GMOCK_INCLUDE_DIR "GoogleTest with GoogleMock" libgmock-dev)
endif()
if(KOMET_BUILD_BENCHMARKS)
  komet_find(benchmark libbenchmark-dev)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Provide.cmake)
# Kokkos Kernels goes first, because it knows where the Kokkos is that it was built with.
set(Kokkos_LAUNCH_COMPILER OFF)  # Kokkos would otherwise put its launcher before every compile.
komet_forget_built()
komet_find_installed(KokkosKernels)
komet_find_installed(Kokkos)
if(NOT KOMET_BACKEND STREQUAL "Cuda" AND NOT "CUDA" IN_LIST Kokkos_DEVICES)
  komet_find_installed(hwy 1.2)
  # Kokkos Kernels is built on it, and the benchmarks measure against it.
  if(NOT KokkosKernels_FOUND OR KOMET_BUILD_BENCHMARKS)
    komet_expect(openblas_FOUND OpenBLAS libopenblas-openmp-dev)
  endif()
endif()

list(REMOVE_DUPLICATES missing_packages)
list(JOIN missing_packages " " missing_packages)
file(WRITE ${PROJECT_BINARY_DIR}/missing-packages "${missing_packages}")
if(missing)
  message(FATAL_ERROR "These are missing:${missing}\n"
                      "On Debian, an administrator can run: apt-get install ${missing_packages}\n"
                      "Or install them anywhere, and name the place in CMAKE_PREFIX_PATH.")
endif()

if(KOMET_BACKEND STREQUAL "Cuda" OR "CUDA" IN_LIST Kokkos_DEVICES)
  include(${CMAKE_CURRENT_LIST_DIR}/CudaToolkit.cmake)
endif()
if(NOT Kokkos_FOUND)
  komet_build_kokkos()
  find_package(Kokkos CONFIG REQUIRED)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/Backend.cmake)
if(NOT KokkosKernels_FOUND)
  komet_build_kokkos_kernels()
  find_package(KokkosKernels CONFIG REQUIRED)
endif()

# KOMET_PLATFORM names the folders that hold what differs between the two.
if("CUDA" IN_LIST Kokkos_DEVICES)
  set(KOMET_PLATFORM cuda)
  include(${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake)
else()
  set(KOMET_PLATFORM host)
  if(NOT hwy_FOUND)
    komet_build_highway()
    find_package(hwy 1.2 CONFIG REQUIRED)
  endif()
endif()
komet_describe_libraries()
