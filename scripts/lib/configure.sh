# shellcheck shell=bash disable=SC2154 # root and cache come from common.sh.
# Takes a build folder from nothing to configured. CMake finds or builds the libraries; this installs Debian's packages.

source "$root/scripts/lib/cross.sh"
source "$root/scripts/lib/debian.sh"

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

require_tools() {
  [[ $preset != power9-v100 ]] || on_power ||
    die "power9-v100 builds only on a POWER9 machine, and this one is $(uname -m)." \
      "Here, cuda-volta builds for this machine and a V100, and power9 for POWER9 without a GPU."
  local tools=("cmake=cmake" "ninja=ninja-build" "pkg-config=pkgconf")
  [[ ${CXX:-} || ${options[*]} == *-DCMAKE_CXX_COMPILER[:=]* ]] || tools+=("c++=g++")
  require_programs "${tools[@]}"
  # Debian's pthread OpenBLAS would do for CMake, but it fights OpenMP for the cores.
  if compgen -G '/usr/lib/*/openblas-pthread/pkgconfig' >/dev/null &&
    ! compgen -G '/usr/lib/*/openblas-openmp/pkgconfig' >/dev/null && may_install; then
    install_packages OpenBLAS=libopenblas-openmp-dev
  fi
  local presets
  presets=$(cmake -S "$root" --list-presets) || die "Komet needs CMake 3.25 or newer"
  [[ $presets == *\""$preset"\"* ]] || die "there is no preset '$preset'" "$presets"
}

# Shows only the lines that say what is being built.
run_cmake() {
  cmake --fresh -S "$root" --preset "$preset" -B "$build" "${options[@]}" 2>&1 | tee "$build/setup.log" |
    { grep --line-buffered '^==>' >&2 || true; }
}

# configure_as_twin PRESET BUILD OPTION...: those of the CUDA build. A Kokkos that is installed for CUDA cannot serve
# its twin, nor a Kokkos Kernels that is meant for that one.
configure_as_twin() {
  local preset=openmp build=$2-cpu options
  [[ $1 != power9-v100 ]] || preset=power9
  [[ ${KOMET_KOKKOS_SOURCE:-} ]] || unset KOMET_KOKKOS_KERNELS_SOURCE
  mapfile -t options < <(printf '%s\n' "${@:3}" -DKOMET_{INSTALL=OFF,OWN_KOKKOS=ON} | grep -vE '^-D(Kokkos|KOMET_(BACKEND|KOKKOS_ARCH))')
  configure
}

# For a CUDA build, configures the folder of the CPU programs that it runs without a card, unless the user has named one.
configure_twin() {
  is_cuda_preset "$preset" && [[ ${options[*]} != *-DKOMET_CPU_BUILD[:=]* ]] || return 0
  if (configure_as_twin "$preset" "$build" "${options[@]}"); then
    options+=("-DKOMET_CPU_BUILD=$build-cpu")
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
  local given=("${options[@]}") wanted missing
  prepare_cross_build
  configure_twin
  wanted=$(declare -p options; cat "$root/CMakePresets.json"; env | sed -nE \
    '/^(CXX|CXXFLAGS|LDFLAGS|CMAKE_PREFIX_PATH|PKG_CONFIG_PATH|KOMET_(CACHE|\w+_SOURCE)|(Kokkos\w*|hwy|CUDAToolkit)_(ROOT|DIR))=/p' | sort)
  [[ ! -f $build/build.ninja || ! -f $build/setup.settings || $wanted != "$(<"$build/setup.settings")" ]] || return 0

  # Afresh, since CMake would keep the compiler and the libraries that it found before.
  say "Configuring $build"
  rm -f "$build"/{setup.settings,missing-packages}
  if have ccache; then export CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER-ccache}; fi
  if ! run_cmake; then
    if [[ ! -s $build/missing-packages ]] || ! may_install; then cmake_failed; fi
    read -ra missing <<<"$(<"$build/missing-packages")"
    install_packages "${missing[@]}"
    run_cmake || cmake_failed
  fi
  printf '%s\n' "${given[@]}" >"$build/setup.options"
  echo "$wanted" >"$build/setup.settings"
}

cmake_failed() { die "CMake says:" "$(sed -n '/^CMake Error\|^error:/,$p' "$build/setup.log")" "The whole log is $build/setup.log"; }

release_build_folder() { exec 8>&-; }
