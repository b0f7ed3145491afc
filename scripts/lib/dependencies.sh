# shellcheck shell=bash disable=SC2154 # root, cache and log come from common.sh.
# Builds the three libraries that Debian 12 has no usable package of. Each build_* prints the library's CMake
# package folder, and reads what scripts/probe found from the array `found`.

# The one place where a preset is turned into Kokkos's options.
kokkos_options() {
  case $1 in
    serial) echo -DKokkos_ENABLE_SERIAL=ON ;;
    openmp | sanitize) echo -DKokkos_ENABLE_SERIAL=ON -DKokkos_ENABLE_OPENMP=ON ;;
    cuda-volta) cuda_kokkos_options VOLTA70 ;;
    cuda-ampere) cuda_kokkos_options AMPERE80 ;;
    cuda-hopper) cuda_kokkos_options HOPPER90 ;;
    cuda-blackwell) cuda_kokkos_options BLACKWELL100 ;;
    cuda-blackwell-rtx) cuda_kokkos_options BLACKWELL120 ;;
    power9) echo "$(kokkos_options openmp)" -DKokkos_ARCH_POWER9=ON ;;
    power9-v100) echo "$(kokkos_options cuda-volta)" -DKokkos_ARCH_POWER9=ON ;;
    *) die "set-up cannot build Kokkos for the preset '$1'; name your own with Kokkos_ROOT" ;;
  esac
}

cuda_kokkos_options() {
  echo "$(kokkos_options openmp)" -DKokkos_ENABLE_CUDA{,_LAMBDA,_CONSTEXPR}=ON "-DKokkos_ARCH_$1=ON"
}

# build_library NAME SOURCE OPTION...: prints the prefix.
build_library() {
  local identity
  identity="${found[compiler_version]} ${CXXFLAGS:-} $(sha256sum <"$2/CMakeLists.txt")"
  [[ ! ${found[cuda]:-} ]] || identity+=" ${found[cuda]} ${found[cuda_version]}"
  cached "$1" install_with_licence "$1" "$identity" -S "$2" "${@:3}" -G Ninja \
    -DCMAKE_CXX_COMPILER="${found[compiler]}" -DCMAKE_CXX_STANDARD=20 -DCMAKE_CXX_EXTENSIONS=OFF \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_LIBDIR=lib \
    ${found[sysroot]:+"-DCMAKE_SYSROOT=${found[sysroot]}"}
}

# install_with_licence PREFIX NAME IDENTITY OPTION...: IDENTITY is there only to enter the cache's key.
install_with_licence() {
  say "Building $2 into $1"
  # Kokkos hands a command to nvcc only if the command starts with the compiler, so no launcher may come first.
  logged "$log" env -u CMAKE_CXX_COMPILER_LAUNCHER cmake -B . -DCMAKE_INSTALL_PREFIX="$1" "${@:4}"
  logged "$log" cmake --build . --target install
  # Komet's packages carry the library, and so must carry these.
  mkdir -p "$1/licenses/$2"
  find "$(cmake_setting . CMAKE_HOME_DIRECTORY)" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copyright*' \) \
    -exec cp -t "$1/licenses/$2" {} +
}

# named_source VARIABLE: the source tree that the user put in an environment variable.
named_source() {
  [[ -f ${!1}/CMakeLists.txt ]] || die "$1 is '${!1}', which holds no CMakeLists.txt"
  realpath "${!1}"
}

trilinos_source() {
  cached trilinos-source unpack_source bookworm trilinos --strip-components=2 --wildcards \
    '*/packages/kokkos/*' '*/packages/kokkos-kernels/*'
}

# copy_and_patch_kokkos FOLDER CUDA_MAJOR_VERSION DIGEST: DIGEST is there only to enter the cache's key.
copy_and_patch_kokkos() {
  local trilinos
  trilinos=$(trilinos_source)
  cp -aT "$trilinos/kokkos" "$1"
  "$root/scripts/cuda/patch-kokkos" "$1" "$2"
}

# build_kokkos PRESET
build_kokkos() {
  local source prefix words options
  words=$(kokkos_options "$1")
  read -ra options <<<"$words"
  if [[ ${KOMET_KOKKOS_SOURCE:-} ]]; then
    source=$(named_source KOMET_KOKKOS_SOURCE)
  elif [[ ${found[cuda]:-} ]]; then
    source=$(cached kokkos-cuda-source copy_and_patch_kokkos "${found[cuda_version]%%.*}" \
      "$(sha256sum <"$root/scripts/cuda/patch-kokkos")")
  else
    source=$(trilinos_source)/kokkos
  fi
  prefix=$(build_library kokkos "$source" "${options[@]}")
  echo "$prefix/lib/cmake/Kokkos"
}

build_kokkos_kernels() {
  local source prefix blas
  if [[ ${KOMET_KOKKOS_KERNELS_SOURCE:-} ]]; then
    source=$(named_source KOMET_KOKKOS_KERNELS_SOURCE)
  else
    source=$(trilinos_source)/kokkos-kernels
  fi
  if [[ ${found[cuda]:-} ]]; then
    blas=(-DKokkosKernels_ENABLE_TPL_CUBLAS=ON -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF
      -DKokkosKernels_ENABLE_TPL_CUSOLVER=OFF -DCUDA_TOOLKIT_ROOT_DIR="${found[cuda_target]}")
  else
    # Being told how OpenBLAS spells its symbols saves needing a Fortran compiler to find out.
    blas=(-DKokkosKernels_ENABLE_TPL_BLAS=ON -DF77_BLAS_MANGLE='(name,NAME) name ## _'
      -DBLAS_LIBRARIES=openblas -DBLAS_LIBRARY_DIRS="${found[openblas]}"
      -DLAPACK_LIBRARIES=openblas -DLAPACK_LIBRARY_DIRS="${found[openblas]}")
  fi
  # Without explicit instantiation there is little to compile, and GEMM still goes to the BLAS.
  prefix=$(build_library kokkos-kernels "$source" -DKokkos_DIR="${found[Kokkos]}" \
    -DKokkosKernels_ADD_DEFAULT_ETI=OFF "${blas[@]}")
  echo "$prefix/lib/cmake/KokkosKernels"
}

build_highway() {
  local source prefix
  if [[ ${KOMET_HIGHWAY_SOURCE:-} ]]; then
    source=$(named_source KOMET_HIGHWAY_SOURCE)
  else
    source=$(cached highway-source unpack_source trixie highway --strip-components=1)
  fi
  prefix=$(build_library highway "$source" -DHWY_FORCE_STATIC_LIBS=ON \
    -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_TESTS=OFF)
  echo "$prefix/lib/cmake/hwy"
}

# Prints a line for each library that was not found and that set-up has no source for.
missing_sources() {
  [[ ${found[Kokkos]:-}${KOMET_KOKKOS_SOURCE:-} ]] || on_debian_12 ||
    how_to_get "Kokkos 3.4 or newer" Kokkos_ROOT KOMET_KOKKOS_SOURCE
  [[ ${found[KokkosKernels]:-}${KOMET_KOKKOS_KERNELS_SOURCE:-} ]] || debian_kernels_fit ||
    how_to_get "Kokkos Kernels ${found[Kokkos_version]:-of the same release}" KokkosKernels_ROOT \
      KOMET_KOKKOS_KERNELS_SOURCE
  [[ ${found[hwy]:-}${KOMET_HIGHWAY_SOURCE:-}${found[cuda]:-} ]] || on_debian_12 ||
    how_to_get "Google Highway 1.2 or newer" hwy_ROOT KOMET_HIGHWAY_SOURCE
}

how_to_get() { echo "$1 is missing: set $2 to where it is installed, or $3 to its source."; }

# Debian's Kokkos Kernels builds against the Kokkos of its own release only.
debian_kernels_fit() {
  on_debian_12 && [[ ! ${KOMET_KOKKOS_SOURCE:-} && ${found[Kokkos_version]:-3.4.} == 3.4.* ]]
}

# build_missing_libraries PRESET: completes `found`. A CUDA build's host kernels, and so Highway, are in its twin.
build_missing_libraries() {
  local gaps
  gaps=$(missing_sources)
  [[ ! $gaps ]] || die "set-up cannot build everything that is missing." "$gaps"
  [[ ${found[Kokkos]:-} ]] || found[Kokkos]=$(build_kokkos "$1")
  [[ ${found[KokkosKernels]:-} ]] || found[KokkosKernels]=$(build_kokkos_kernels)
  [[ ${found[hwy]:-}${found[cuda]:-} ]] || found[hwy]=$(build_highway)
}
