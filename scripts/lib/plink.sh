# shellcheck shell=bash disable=SC2154 # root and log come from common.sh.
# The two PLINKs, which are peers and second opinions.

source "$root/scripts/lib/debian.sh"

# unpack_plink FOLDER: Debian 12's own PLINK 2 is too old to have --r2-unphased.
unpack_plink() {
  say "Downloading PLINK 2 from Debian trixie"
  use_suites deb trixie
  private_apt download plink2
  logged "$log" dpkg-deb --extract plink2_*.deb "$1"
}

# Exports KOMET_PLINK2, if it can be had and is not set already. It needs no rights.
find_plink2() {
  if [[ ! ${KOMET_PLINK2:-} ]] && on_debian_12 && grep -qw avx2 /proc/cpuinfo; then
    KOMET_PLINK2=$(find "$(cached plink2 unpack_plink)" -type f -name plink2-avx2)
  fi
  export KOMET_PLINK2
}

# Exports KOMET_PLINK1 and KOMET_PLINK2, as far as they can be had and are not set already.
find_plinks() {
  if [[ ! ${KOMET_PLINK1:-} ]]; then
    if may_install && ! have plink1.9; then install_packages "PLINK 1.9=plink1.9"; fi
    KOMET_PLINK1=$(command -v plink1.9 || true)
  fi
  export KOMET_PLINK1
  find_plink2
}
