# shellcheck shell=bash
# What every script starts with: strict mode, the two folders, and messages, which all go to standard error.

set -euo pipefail
shopt -s inherit_errexit

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
cache=$(realpath -m "${KOMET_CACHE:-${XDG_CACHE_HOME:-${HOME:-$root/build}/.cache}/komet}")

# Lets checkouts and presets share what ccache holds.
export CCACHE_BASEDIR=${CCACHE_BASEDIR-$root}

say() { printf '%s\n' "==> $1" "${@:2}" >&2; }

# step COMMAND...: says when it starts.
step() {
  say "[$((SECONDS / 60)) min] $*"
  "$@"
}

# die LINE...
die() {
  printf '%s\n' "error: $1" "${@:2}" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

is_cuda_preset() { [[ $1 == cuda-* || $1 == power9-v100 ]]; }

# Prints the comment at the head of the running script.
usage() { sed -n '1d; /^#/!q; s/^# \?//p' "$0"; }

# logged LOG COMMAND...: runs a talkative command, and shows its last words only if it fails.
logged() {
  local log=$1
  shift
  "$@" >>"$log" 2>&1 </dev/null && return
  tail -n 40 "$log" >&2
  die "this command failed: $*" "The whole log is $log"
}

# cached NAME FILL [ARG...]: prints a folder in the cache that `FILL FOLDER ARG...` has filled, now or earlier.
# The folder's name is a digest of the call. The lock holds off a concurrent run, and the mark, written last,
# tells a whole folder from one that an interrupted run left. FILL works in a scratch folder and may write to $log.
cached() {
  local folder
  folder=$cache/$1-$(printf '%s\n' "${@:2}" | sha256sum | cut -c 1-12)
  if [[ ! -e $folder/.complete ]]; then
    mkdir -p "$cache"
    (
      flock 9
      [[ ! -e $folder/.complete ]] || exit 0
      local log=$folder.log
      rm -rf "$folder" "$folder.scratch" "$log"
      mkdir "$folder" "$folder.scratch"
      cd "$folder.scratch"
      "$2" "$folder" "${@:3}" >&2
      touch "$folder/.complete"
      rm -rf "$folder.scratch"
    ) 9>"$folder.lock"
  fi
  echo "$folder"
}

# cmake_setting BUILD NAME: the value of a variable in a build folder's CMake cache.
cmake_setting() { sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt"; }
