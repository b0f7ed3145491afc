# shellcheck shell=bash disable=SC2154 # root, cache and log come from common.sh.
# Building for POWER9 on another kind of machine: the cross compiler, the emulator, and the libraries for ppc64el.

on_power() { [[ $(uname -m) == ppc64le ]]; }

# unpack_sysroot FOLDER PACKAGE...: those packages for ppc64el, all that they depend on, and MPICH's headers.
unpack_sysroot() {
  local package link libraries=$1/usr/lib/powerpc64le-linux-gnu
  # shellcheck disable=SC2034 # private_apt reads it.
  local apt_architecture=ppc64el
  say "Downloading Debian's libraries for ppc64el into $1"
  use_suites deb bookworm
  private_apt install --download-only --yes --no-install-recommends "${@:2}"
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

# Adds the sysroot and the toolchain file to `options`.
prepare_cross_build() {
  on_debian_12 || die "away from a POWER9 machine, set-up can build power9 only on Debian 12." \
    "Run it on either, or in a container of Debian 12."
  require_programs powerpc64le-linux-gnu-g++=g++-powerpc64le-linux-gnu qemu-ppc64le=qemu-user
  local sysroot
  sysroot=$(cached power9-sysroot unpack_sysroot libc6-dev libstdc++6 libgomp1 libatomic1 libfmt-dev libcli11-dev \
    nlohmann-json3-dev zlib1g-dev libcsv-dev libhts-dev libopenblas-openmp-dev libmpich12 libhwloc-dev libucx-dev \
    libutf8proc-dev libhdf5-dev libgmock-dev libbenchmark-dev)
  options+=("-DCMAKE_SYSROOT=$sysroot" "-DCMAKE_TOOLCHAIN_FILE=$root/cmake/Power9Cross.cmake")
}
