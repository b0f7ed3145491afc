# shellcheck shell=bash disable=SC2154 # root, cache and log come from common.sh, and preset from configure.sh.
# Building for POWER9 or 64-bit Arm on another kind of machine: the cross compiler, the emulator, and the libraries.

on_power() { [[ $(uname -m) == ppc64le ]]; }

# unpack_sysroot FOLDER ARCHITECTURE TRIPLET PACKAGE...: those packages, all that they depend on, and MPICH's headers.
unpack_sysroot() {
  local package link apt_architecture=$2 libraries=$1/usr/lib/$3
  say "Downloading Debian's libraries for $apt_architecture into $1"
  use_suites deb bookworm
  private_apt install --download-only --yes --no-install-recommends "${@:4}"
  # This one depends on whole compilers.
  private_apt download libmpich-dev
  for package in apt/cache/archives/*.deb ./*.deb; do logged "$log" dpkg-deb --extract "$package" "$1"; done

  # QEMU shows a program the sysroot's file in place of the host's wherever both exist.
  rm -rf "${1:?}"/{bin,etc,sbin,var} "${1:?}"/usr/{bin,sbin,src,share/{doc,locale,man}}
  while read -r link; do
    ln -sfnr "$1$(readlink "$link")" "$link"
  done < <(find "$1" -type l -lname '/*')
  # What installing them would have linked, through Debian's alternatives.
  ln -sr "$libraries"/openblas-openmp/libopenblas.so* "$libraries"
  ln -sr "$libraries/openblas-openmp/pkgconfig/openblas.pc" "$libraries/pkgconfig"
  ln -s mpich.pc "$libraries/pkgconfig/mpi-cxx.pc"
}

# Adds the sysroot and the toolchain file to `options`, if `preset` is for another kind of machine than this.
prepare_cross_build() {
  local machine architecture triplet sysroot
  case $preset in
    power9) machine=ppc64le architecture=ppc64el triplet=powerpc64le-linux-gnu ;;
    arm64) machine=aarch64 architecture=arm64 triplet=aarch64-linux-gnu ;;
    *) return 0 ;;
  esac
  [[ $(uname -m) != "$machine" ]] || return 0
  on_debian_12 || die "away from a machine that is $machine, set-up can build $preset only on Debian 12." \
    "Run it on either, or in a container of Debian 12."
  require_programs "$triplet-g++=g++-$triplet" "qemu-$machine=qemu-user"
  sysroot=$(cached "$preset-sysroot" unpack_sysroot $architecture $triplet \
    libc6-dev libstdc++6 libgomp1 libatomic1 libfmt-dev libcli11-dev \
    nlohmann-json3-dev zlib1g-dev libcsv-dev libhts-dev libopenblas-openmp-dev libmpich12 libhwloc-dev libucx-dev \
    libutf8proc-dev libhdf5-dev libgmock-dev libbenchmark-dev)
  options+=("-DCMAKE_SYSROOT=$sysroot" "-DCMAKE_TOOLCHAIN_FILE=$root/cmake/Cross.cmake")
}
