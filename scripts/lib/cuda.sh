# shellcheck shell=bash disable=SC2154 # preset and found come from configure.sh.
# Which presets need CUDA, and whether the toolkit and compiler that scripts/probe found will do.

is_cuda_preset() { [[ $1 == cuda-* || $1 == power9-v100 ]]; }

require_cuda() {
  if [[ $preset == power9-v100 ]]; then require_cuda_for_power; else require_any_cuda; fi
  # Kokkos's nvcc_wrapper reads the first, and CMake the second.
  export CUDA_ROOT=${found[cuda]} CUDAToolkit_ROOT=${found[cuda]}
}

require_any_cuda() {
  local advice="Put a toolkit's nvcc on PATH, or name its folder in CUDAToolkit_ROOT. To get CUDA 12 from conda-forge:
  micromamba create -p ~/cuda12 -c conda-forge cuda-version=12.9 cuda-nvcc-impl cuda-cudart-dev cuda-driver-dev \\
    libcublas-dev
  scripts/setup $preset -DCUDAToolkit_ROOT=\$HOME/cuda12"
  [[ ${found[cuda]:-} ]] || die "$preset needs the CUDA toolkit, 12.0 or newer, with cuBLAS." "$advice"
  [[ $preset != cuda-volta || ${found[cuda_version]} == 12.* ]] ||
    die "CUDA 13 dropped Volta (sm_70), and ${found[cuda]} is CUDA ${found[cuda_version]}." "$advice"
  [[ $preset != cuda-blackwell* || ${found[cuda_version]} != 12.[0-7].* ]] ||
    die "$preset needs CUDA 12.8 or newer, and ${found[cuda]} is CUDA ${found[cuda_version]}." "$advice"
}

require_cuda_for_power() {
  local advice="Load such a toolkit's module, or name its folder in CUDAToolkit_ROOT. The preset power9 needs no CUDA."
  [[ ${found[cuda]:-} ]] || die "$preset needs the CUDA toolkit, 12.0 to 12.4, with cuBLAS." "$advice"
  [[ ${found[cuda_version]} == 12.[0-4].* ]] ||
    die "$preset needs CUDA 12.0 to 12.4, the last for POWER, and ${found[cuda]} is CUDA ${found[cuda_version]}." "$advice"

  # Komet's use of C++20 sets the oldest, and nvcc the newest.
  local compilers=(11 12)
  [[ ${found[cuda_version]} != 12.4.* ]] || compilers+=(13)
  [[ ${found[compiler_version]} =~ ^GNU\ ([0-9]+) && " ${compilers[*]} " == *" ${BASH_REMATCH[1]} "* ]] ||
    die "with CUDA ${found[cuda_version]}, $preset needs GCC ${compilers[0]} to ${compilers[-1]}, and ${found[compiler]} is ${found[compiler_version]}." \
      "Load such a compiler's module, and name its g++ in CXX."
}
