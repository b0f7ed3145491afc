# shellcheck shell=bash disable=SC2154 # root and log come from common.sh, and shrink from scripts/compare.
# Getting and timing the programs that scripts/compare runs beside Komet.

# unpack_plink FOLDER: Debian 12's own PLINK 2 is too old to have --r2-unphased.
unpack_plink() {
  say "Downloading PLINK 2 from Debian trixie"
  use_suites deb trixie
  private_apt download plink2
  logged "$log" dpkg-deb --extract plink2_*.deb "$1"
}

build_int8_gemm() { c++ -std=c++20 -O2 "$root/scripts/comparison/int8_gemm.cpp" -ldnnl -o int8_gemm 2>>commands.log; }

has_scipy() { "$1" -c 'import scipy' 2>/dev/null; }

leave_out() { say "Leaving out $1, which could not be had"; }

# Sets `python` and `plink`, and builds ./int8_gemm, as far as this system allows.
find_peers() {
  build_int8_gemm || { may_install && install_packages oneDNN=libdnnl-dev && build_int8_gemm; } || leave_out oneDNN

  python=python3
  if ! has_scipy $python; then
    python=/usr/bin/python3
    has_scipy $python || { may_install && install_packages SciPy=python3-scipy; } || { python= && leave_out SciPy; }
  fi

  plink=${KOMET_PLINK2:-}
  if [[ ! $plink ]] && on_debian_12 && grep -qw avx2 /proc/cpuinfo; then
    plink=$(find "$(cached plink2 unpack_plink)" -type f -name plink2-avx2)
  fi
  [[ $plink ]] || leave_out "PLINK 2 (name yours in KOMET_PLINK2)"
}

# time_plink STEM
time_plink() {
  local variants samples seconds
  variants=$(wc -l <"$1.bim")
  samples=$(wc -l <"$1.fam")
  seconds=$(seconds_of "$plink" --bfile "$1" --r2-unphased inter-chr --ld-window-r2 0.7 \
    --threads "$OMP_NUM_THREADS" --out plink)
  record "PLINK $("$plink" --version | cut -d ' ' -f 2), r² of \`$1.bed\`" peer \
    $((variants * (variants - 1) * samples / 2)) "$seconds"
}

# Prints the comparisons and the seconds.
time_pdist() {
  "$python" - $((1200 / shrink)) <<'END'
import sys, timeit, numpy
from scipy.spatial.distance import pdist
rows = numpy.load("small/expression.npy")[: int(sys.argv[1])].astype(float)
print(rows.size * (len(rows) - 1) // 2, timeit.timeit(lambda: pdist(rows, "braycurtis"), number=1))
END
}

# The first is the yardstick.
time_peers() {
  local figures name
  figures=$(komet_benchmarks --benchmark_filter=yardstick/ssyrk --benchmark_format=csv 2>>commands.log |
    awk -F , '/ssyrk/ { seconds = $3 / 1000; print seconds * $NF, seconds }')
  record "OpenBLAS \`ssyrk\`, bare" peer "${figures% *}" "${figures#* }"
  if [[ -x int8_gemm ]]; then
    figures=$(./int8_gemm $((4096 / shrink)))
    record "oneDNN int8 GEMM, bare" peer "${figures% *}" "${figures#* }"
  fi
  if [[ $plink ]]; then
    for name in array array_missing sequencing; do time_plink small/$name; done
  fi
  if [[ $python ]]; then
    figures=$(time_pdist)
    record "SciPy \`pdist\`, Bray-Curtis, one thread" peer "${figures% *}" "${figures#* }"
  fi
}
