# shellcheck shell=bash disable=SC2154 # root, cache and log come from common.sh.
# Installing and downloading Debian packages.

on_debian_12() { grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release; }

# sudo may ask for a password only where someone is there to type it.
may_install() {
  on_debian_12 && { ((EUID == 0)) || { have sudo && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; }; }
}

# install_packages 'WHAT=PACKAGE'...: installs the packages, or stops and says what is missing.
install_packages() {
  (($# > 0)) || return 0
  local packages=("${@##*=}")
  may_install || die "these are missing, and set-up installs packages only on Debian 12, as root or by sudo:" \
    "$(printf '  - %s\n' "${@%=*}")" \
    "On Debian, an administrator can run: apt-get install ${packages[*]}" \
    "Or install them anywhere, and name the place in PATH (programs) or CMAKE_PREFIX_PATH (libraries)."

  say "Installing ${packages[*]}"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=300 -o Acquire::Retries=3)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  mkdir -p "$cache"
  # One broken third-party source fails the update, yet need not stop the installation.
  "${apt[@]}" update >"$cache/apt.log" 2>&1 || true
  logged "$cache/apt.log" "${apt[@]}" install --no-install-recommends "${packages[@]}"
}

# require_programs 'PROGRAM=PACKAGE'...
require_programs() {
  local need missing=()
  for need; do have "${need%=*}" || missing+=("$need"); done
  install_packages "${missing[@]}"
}

# Prints the address of the mirror that this system uses.
debian_mirror() {
  # shellcheck disable=SC2016 # These are apt's placeholders, not the shell's.
  apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk '($1 == "bookworm" || $1 ~ /^(old)*stable$/) && !found++ { print $2 }' | grep . ||
    die "apt's configuration names no mirror of Debian 12"
}

# use_suites deb|deb-src SUITE...: points `private_apt` at other suites of that mirror.
# Its state lies under the current folder, so it needs no rights and the system's apt never sees those suites.
use_suites() {
  local mirror suite
  mirror=$(debian_mirror)
  mkdir -p apt/{parts,lists/partial,cache/archives/partial}
  for suite in "${@:2}"; do
    echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done >apt/sources.list
  private_apt update --error-on=any
}

# The packages are this machine's kind, unless `apt_architecture` names another.
private_apt() {
  local foreign=()
  [[ ! ${apt_architecture:-} ]] || foreign=(-o APT::Architecture="$apt_architecture" -o APT::Architectures="$apt_architecture")
  logged "$log" apt-get -q -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts="$PWD/apt/parts" \
    -o Dir::State::Lists="$PWD/apt/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$PWD/apt/cache" \
    -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none -o Acquire::Retries=3 "${foreign[@]}" "$@"
}
