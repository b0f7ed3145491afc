# Komet's programs as a conda package for Linux, from this checkout. See docs/installing.md.
#
#   rattler-build build --recipe cmake/recipes/conda --output-dir build/conda -c conda-forge

context:
  # These two are as in CMakeLists.txt and cmake/Provide.cmake, and so are the hashes of Kokkos, Kokkos Kernels and PLINK 2.
  version: "0.1.0"
  kokkos_version: "5.0.2"
  # ON reads VCF and BCF, and needs the channel bioconda too.
  htslib: ${{ env.get("KOMET_WITH_HTSLIB", default="OFF") }}
  # Each may be the absolute path of a source tree, which then takes the place of the download.
  kokkos_source: ${{ env.get("KOMET_KOKKOS_SOURCE", default="") }}
  kokkos_kernels_source: ${{ env.get("KOMET_KOKKOS_KERNELS_SOURCE", default="") }}
  libcsv_source: ${{ env.get("KOMET_LIBCSV_SOURCE", default="") }}
  pgenlib_source: ${{ env.get("KOMET_PGENLIB_SOURCE", default="") }}

package:
  name: komet
  version: ${{ version }}

source:
  - path: ../../..
    target_directory: komet
  - if: kokkos_source
    then:
      path: ${{ kokkos_source }}
      target_directory: kokkos
    else:
      url: https://github.com/kokkos/kokkos/releases/download/${{ kokkos_version }}/kokkos-${{ kokkos_version }}.tar.gz
      sha256: 188817bb452ca805ee8701f1c5adbbb4fb83dc8d1c50624566a18a719ba0fa5e
      target_directory: kokkos
  - if: kokkos_kernels_source
    then:
      path: ${{ kokkos_kernels_source }}
      target_directory: kokkos-kernels
    else:
      url: https://github.com/kokkos/kokkos-kernels/releases/download/${{ kokkos_version }}/kokkos-kernels-${{ kokkos_version }}.tar.gz
      sha256: 7c7af2c3659ecc620cc7b7016876330d9f288e8c6fd7b70b70907687df823b43
      target_directory: kokkos-kernels
  - if: libcsv_source
    then:
      path: ${{ libcsv_source }}
      target_directory: libcsv
    else:
      url: https://downloads.sourceforge.net/project/libcsv/libcsv/libcsv-3.0.3/libcsv-3.0.3.tar.gz
      sha256: d9c0431cb803ceb9896ce74f683e6e5a0954e96ae1d9e4028d6e0f967bebd7e4
      target_directory: libcsv
  - if: pgenlib_source
    then:
      path: ${{ pgenlib_source }}
      target_directory: pgenlib
    else:
      url: https://github.com/chrchang/plink-ng/archive/refs/tags/v2.0.0-a.6.16.tar.gz
      sha256: eb2a15ae9cd9106d233850912255bfec4e5d5c32a2fb24e34db265ccf9fb9f52
      target_directory: pgenlib

build:
  number: 0
  skip: not linux
  script:
    env:
      KOMET_WITH_HTSLIB: ${{ htslib }}
    content:
      # libcsv is under the LGPL, so it stays a shared library. A folder of Komet's own keeps it clear of any other.
      - mkdir -p "$PREFIX/lib/komet"
      - $CC $CFLAGS $LDFLAGS -shared -fPIC -Wl,-soname,libcsv.so.3 libcsv/libcsv.c -o "$PREFIX/lib/komet/libcsv.so.3"
      # Komet's CMake builds these two, and links them statically.
      - export KOMET_KOKKOS_SOURCE="$SRC_DIR/kokkos" KOMET_KOKKOS_KERNELS_SOURCE="$SRC_DIR/kokkos-kernels"
      # And this one as a shared library, which it installs in lib/komet with its licence.
      - export KOMET_PGENLIB_SOURCE="$SRC_DIR/pgenlib"
      - export KOMET_CACHE="$SRC_DIR/cache"
      - >-
        cmake -S komet -B build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX"
        -DKOMET_BACKEND=OpenMP -DKOMET_FETCH=OFF -DKOMET_WITH_HTSLIB="$KOMET_WITH_HTSLIB"
        -DLIBCSV_INCLUDE_DIR="$SRC_DIR/libcsv" -DLIBCSV_LIBRARY="$PREFIX/lib/komet/libcsv.so.3"
      - cmake --build build --target komet_programs --parallel "$CPU_COUNT"
      - cmake --install build --component programs --strip

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=3.25
    - ninja
    - pkg-config
  host:
    - cli11
    - fmt >=9
    - hdf5 * nompi_*
    - libhwy >=1.2
    - libutf8proc
    - mpich
    - nlohmann_json
    - openblas * openmp_*
    - zlib
    - zstd
    - if: htslib == "ON"
      then: htslib
  run:
    # The other build of OpenBLAS fights OpenMP for the cores.
    - libopenblas * openmp_*

tests:
  - script:
      - komet generate example
      - komet ccc example.bed --threshold 0.7 -o pairs.tsv
      - test "$(wc -l <pairs.tsv)" -gt 1
      - mpiexec -n 2 komet ccc example.bed --threshold 0.7 -o ranks.tsv
      - cmp pairs.tsv ranks.tsv
      - komet-lattice --version

about:
  summary: Similar pairs and triples among millions of vectors
  # Komet's, then those of Kokkos and Kokkos Kernels, of libcsv, and of pgenlib.
  license: BSD-3-Clause AND Apache-2.0 WITH LLVM-exception AND LGPL-2.1-or-later AND LGPL-3.0-or-later
  license_file:
    - komet/LICENSE
    - libcsv/COPYING.LESSER
