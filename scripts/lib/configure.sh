# shellcheck shell=bash disable=SC2154 # root, cache and log come from common.sh.
# Takes a build folder from nothing to configured: packages, then libraries, then CMake.

source "$root/scripts/lib/cross.sh"
source "$root/scripts/lib/cuda.sh"
source "$root/scripts/lib/debian.sh"
source "$root/scripts/lib/dependencies.sh"

# read_arguments [PRESET] [-DNAME=VALUE...]: sets `preset`, `build` and the array `options`.
read_arguments() {
  preset=${KOMET_PRESET:-openmp}
  if [[ $# -gt 0 && $1 != -* ]]; then
    preset=$1
    shift
  fi
  build=$root/build/$preset
  options=()
  local argument
  for argument; do
    case $argument in
      -D?*=*) options+=("$argument") ;;
      -h | --help) usage && exit ;;
      *) printf 'error: %s is not of the form -DNAME=VALUE\n\n%s\n' "$argument" "$(usage)" >&2 && exit 2 ;;
    esac
  done
}

# As with CMake itself, an option holds for later calls until it is given another value.
recall_options() {
  mapfile -t options < <(
    { cat "$build/setup.options" 2>/dev/null || true; printf '%s\n' "${options[@]}"; } |
      awk -F '[:=]' 'NF { last[$1] = $0 } END { for (name in last) print last[name] }' | LC_ALL=C sort)
}

# Everything that decides what `configure` does.
settings() {
  printf '%s\n' "$root" "$cache" "$twin" "${options[@]}"
  env | grep -E '^(CXX|CXXFLAGS|LDFLAGS|CMAKE_PREFIX_PATH|PKG_CONFIG_PATH|KOMET_\w+_SOURCE|(Kokkos\w*|hwy|CUDAToolkit)_(ROOT|DIR))=' |
    LC_ALL=C sort || true
  cat "$root"/{CMakePresets.json,cmake/Power9Cross.cmake,scripts/{lib/*,probe/*,cuda/patch-kokkos}} | sha256sum
}

is_configured() {
  [[ -f $build/build.ninja && -f $build/CMakeCache.txt && -f $build/setup.settings ]] || return 1
  [[ $(settings) == "$(<"$build/setup.settings")" ]] || return 1
  local folder
  while read -r folder; do
    [[ -d $folder ]] || return 1
  done < <(sed -nE 's/^((Kokkos|KokkosKernels|hwy)_DIR|CMAKE_SYSROOT):[A-Z]+=//p' "$build/CMakeCache.txt")
}

require_tools() {
  [[ $preset != power9-v100 ]] || on_power ||
    die "power9-v100 builds only on a POWER9 machine, and this one is $(uname -m)." \
      "Here, cuda-volta builds for this machine and a V100, and power9 for POWER9 without a GPU."
  local tools=("cmake=cmake" "ninja=ninja-build" "pkg-config=pkgconf")
  [[ ${CXX:-} || ${options[*]} == *-DCMAKE_CXX_COMPILER[:=]* ]] || tools+=("c++=g++")
  require_programs "${tools[@]}"
  local presets
  presets=$(cmake -S "$root" --list-presets) || die "Komet needs CMake 3.25 or newer"
  [[ $presets == *\""$preset"\"* ]] || die "there is no preset '$preset'" "$presets"
}

# Fills the arrays `found` and `missing`.
probe() {
  local sysroot=${found[sysroot]:-} needs_cuda=OFF
  if is_cuda_preset "$preset"; then needs_cuda=ON; fi
  logged "$build/setup.log" cmake --fresh -G Ninja -S "$root/scripts/probe" -B "$build/probe" "${options[@]}" \
    -DNEEDS_CUDA=$needs_cuda ${sysroot:+"-DCMAKE_SYSROOT=$sysroot"}
  mapfile -t missing <"$build/probe/missing"
  found=()
  local line
  while read -r line; do found[${line%%=*}]=${line#*=}; done <"$build/probe/found"
  # A Kokkos that is installed for a CUDA build cannot serve its twin.
  [[ ! ${is_twin:-} ]] || unset 'found[Kokkos]' 'found[Kokkos_version]' 'found[KokkosKernels]'
  # A source tree that the user names outranks whatever is installed.
  [[ ! ${KOMET_KOKKOS_SOURCE:-} ]] || unset 'found[Kokkos]' 'found[Kokkos_version]' 'found[KokkosKernels]'
  [[ ! ${KOMET_KOKKOS_KERNELS_SOURCE:-} ]] || unset 'found[KokkosKernels]'
  [[ ! ${KOMET_HIGHWAY_SOURCE:-} ]] || unset 'found[hwy]'
}

require_libraries() {
  local missing
  if [[ $preset == power9 ]] && ! on_power; then prepare_cross_build; fi
  probe
  if is_cuda_preset "$preset"; then require_cuda; fi
  if ((${#missing[@]} > 0)); then
    missing_sources >&2
    install_packages "${missing[@]}"
    probe
    ((${#missing[@]} == 0)) || die "CMake does not find these, though their packages are installed:" "${missing[@]}"
  fi
  prefer_openmp_blas
  build_missing_libraries "$preset"
}

# Debian's pthread OpenBLAS outranks the OpenMP one where both are installed, and fights OpenMP for the cores.
prefer_openmp_blas() {
  [[ ${found[openblas]:-} == */openblas-pthread* ]] || return 0
  local folder=${found[openblas]/openblas-pthread/openblas-openmp}
  if [[ ! -d $folder/pkgconfig ]] && may_install; then install_packages OpenBLAS=libopenblas-openmp-dev; fi
  [[ -d $folder/pkgconfig ]] || return 0
  found[openblas]=$folder
  export PKG_CONFIG_PATH=$folder/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
}

# Prints a script for `cmake -C` that says where the libraries are. A project that builds Komet as a part can use it too.
describe_libraries() {
  local library carried=()
  for library in Kokkos KokkosKernels hwy; do
    [[ ${found[$library]:-} ]] || continue
    echo "set(${library}_DIR [[${found[$library]}]] CACHE PATH \"\")"
    [[ ${found[$library]} != "$cache"/* ]] || carried+=("${found[$library]%/lib/cmake/*}")
  done
  [[ ! ${found[cuda]:-} ]] || echo "set(CUDAToolkit_ROOT [[${found[cuda]}]] CACHE PATH \"\")"
  [[ ! $twin ]] || echo "set(KOMET_CPU_BUILD [[$twin]] CACHE PATH \"\")"
  [[ ! ${found[sysroot]:-} ]] || echo "set(CMAKE_SYSROOT [[${found[sysroot]}]] CACHE PATH \"\")"
  [[ ! ${PKG_CONFIG_PATH:-} ]] || echo "set(ENV{PKG_CONFIG_PATH} [[$PKG_CONFIG_PATH]])"
  echo "set(KOMET_CARRIED_PREFIXES [[$(IFS=';' && echo "${carried[*]}")]] CACHE STRING \"\")"
}

# configure_as_twin PRESET BUILD OPTION...: those of the CUDA build.
configure_as_twin() {
  local is_twin=yes preset=openmp build=$2-cpu options
  [[ $1 != power9-v100 ]] || preset=power9
  mapfile -t options < <(printf '%s\n' "${@:3}" -DKOMET_INSTALL=OFF | grep -vE '^-D(Kokkos|KOMET_BACKEND)')
  # Such a source is meant for the installed Kokkos.
  [[ ${KOMET_KOKKOS_SOURCE:-} ]] || unset KOMET_KOKKOS_KERNELS_SOURCE
  configure
}

# For a CUDA build, configures the folder of the CPU programs that it runs without a card, and sets `twin` to it.
configure_twin() {
  is_cuda_preset "$preset" && [[ ${options[*]} != *-DKOMET_CPU_BUILD[:=]* ]] || return 0
  # As a condition, the subshell would not stop at an error.
  set +e
  (set -e; configure_as_twin "$preset" "$build" "${options[@]}")
  local status=$?
  set -e
  if ((status == 0)); then
    twin=$build-cpu
  else
    say "WARNING: for the reason above, this build gets no CPU kernels, and will need a GPU. See docs/building.md"
  fi
}

# Works on `preset`, `build` and `options`. The build folder stays locked, for the build that follows.
configure() {
  require_tools
  mkdir -p "$build"
  exec 8>"$build/setup.lock"
  flock 8
  recall_options
  local twin=
  configure_twin
  if is_configured; then return; fi

  local wanted
  local -A found
  wanted=$(settings)
  rm -f "$build/setup.settings" "$build/setup.log"
  require_libraries

  say "Configuring $build" "    Kokkos: ${found[Kokkos]}"
  if have ccache; then export CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER-ccache}; fi
  describe_libraries >"$build/dependencies.cmake"
  logged "$build/setup.log" cmake --fresh -S "$root" --preset "$preset" -B "$build" "${options[@]}" \
    -C "$build/dependencies.cmake"
  printf '%s\n' "${options[@]}" >"$build/setup.options"
  echo "$wanted" >"$build/setup.settings"
}

release_build_folder() { exec 8>&-; }
