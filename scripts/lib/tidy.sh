# shellcheck shell=bash disable=SC2154 # root, cache and build come from the caller.
# Runs clang-tidy on many files quickly. Nearly all of its time on a file goes into the library headers, so files are
# joined into one, and a file that has passed is not checked again until something it reads changes.

most_joined=24
passed=$cache/tidy-passed
clang_tidy=(clang-tidy-19 --quiet --extra-arg=-fno-caret-diagnostics)

# Prints, for each source of the build, its path, a tab, and its flags quoted for the shell, less those only GCC knows.
list_commands() {
  sed -nE 's/\\(.)/\1/g; s/-isystem /-isystem/g; s/ -fno-tree-[a-z]+//g
    s/^ *"command": "[^ ]+ (.*) -o [^ ]+ -c "?([^"]*)"?",$/\2\t\1/p' "$build/compile_commands.json"
}

# use_flags_of FILE...: sets the array `flags` to all of theirs, which differ in include folders and a few macros.
use_flags_of() {
  local file
  flags=()
  for file; do eval "flags+=(${flags_of[$file]})"; done
  mapfile -t flags < <(printf '%s\n' "${flags[@]}" | awk '!seen[$0]++')
}

files_read_by() {
  use_flags_of "$1"
  clang++-19 -M -MT all "${flags[@]}" "$1" | sed '1s/^all://; s/\\$//'
}

# mark_of FILE: the file whose existence says that this text has passed under these rules, in whichever checkout.
mark_of() {
  local digest
  digest=$({
    echo "$tidy_version $1 ${flags_of[$1]//"$root"/}"
    cat "$root/.clang-tidy"
    files_read_by "$1" | xargs cat
  } 2>/dev/null | sha256sum) || true
  echo "$passed/${digest%% *}"
}

# Macros would reach the files that follow, and their uses of a name would hide an unused `using` of it.
can_join() {
  local name
  ! grep -qE '^ *# *(define|undef|pragma)' "$1" || return 1
  while read -r name; do
    (($(sed 's://.*::' "$1" | grep -cw "$name") > 1)) || return 1
  done < <(sed -nE 's/^using [^=]*::(\w+);.*/\1/p; s/^namespace (\w+) =.*/\1/p' "$1")
}

# The text is pasted, not included, because some checks look at the main file only. The macro makes
# readability-duplicate-include start afresh.
join_files() {
  local file line
  for file; do
    printf '#define NEXT_FILE\n#undef NEXT_FILE\n#line 1 "%s"\n' "$file"
    while IFS= read -r line; do
      if [[ $line =~ ^#include\ \"(.*)\" && -f ${file%/*}/${BASH_REMATCH[1]} ]]; then
        line="#include \"$root/${file%/*}/${BASH_REMATCH[1]}\""
      fi
      printf '%s\n' "$line"
    done <"$file"
  done
}

# clashing FILE...: those that do not compile after the ones before them, as when two use one name. If the compiler
# blames no file, all but the first.
clashing() {
  local errors
  use_flags_of "$@"
  join_files "$@" >"$joined"
  errors=$(clang++-19 -fsyntax-only -w -ferror-limit=0 "${flags[@]}" "$joined" 2>&1) && return
  sed -nE 's/^([^:]+):[0-9:]+ (fatal )?error: .*/\1/p' <<<"$errors" | sort -u | grep -Fx -f <(printf '%s\n' "${@:2}") ||
    printf '%s\n' "${@:2}"
}

# suspects FILE...: those in which, or in whose headers, clang-tidy finds anything when they are joined.
suspects() {
  local findings places file
  use_flags_of "$@"
  join_files "$@" >"$joined"
  findings=$("${clang_tidy[@]}" "$joined" -- "${flags[@]}" 2>&1) && return
  places=$(awk -F : -v joined="$joined" '
    NR == FNR { if (sub(/^#line 1 "/, "")) file = substr($0, 1, length - 1); owner[FNR] = file; next }
    /^[^:]+:[0-9:]+ error: / { place = $1 == joined ? owner[$2] : $1; sub(/.*\//, "", place); print place }
    ' "$joined" - <<<"$findings")
  # A failure that names no place leaves an empty pattern, which every file matches.
  for file; do
    if grep -qF "$places" <(files_read_by "$file"); then echo "$file"; fi
  done
}

# without LINES WORD...: the words that are not among the lines.
without() { printf '%s\n' "${@:2}" | grep -Fxv -e "$1" -e '' || true; }

# tidy_group FILE...: only a finding in a file checked by itself counts, so joining can fail no file.
tidy_group() {
  local flags file joined=$scratch/$BASHPID.cpp waiting=() batch alone=() named status=0
  local -A marks
  for file; do
    marks[$file]=$(mark_of "$file")
    if [[ -e ${marks[$file]} ]]; then continue; fi
    if can_join "$file"; then waiting+=("$file"); else alone+=("$file"); fi
  done

  while ((${#waiting[@]} > 0)); do
    batch=("${waiting[@]}")
    while ((${#batch[@]} > 1)) && named=$(clashing "${batch[@]}") && [[ $named ]]; do
      mapfile -t batch < <(without "$named" "${batch[@]}")
    done
    mapfile -t waiting < <(without "$(printf '%s\n' "${batch[@]}")" "${waiting[@]}")
    named=${batch[0]}
    ((${#batch[@]} == 1)) || named=$(suspects "${batch[@]}")
    for file in "${batch[@]}"; do
      if grep -Fxq "$file" <<<"$named"; then alone+=("$file"); else touch "${marks[$file]}"; fi
    done
  done

  for file in "${alone[@]}"; do
    use_flags_of "$file"
    if "${clang_tidy[@]}" "$file" -- "${flags[@]}"; then touch "${marks[$file]}"; else status=1; fi
  done
  return "$status"
}

# in_background COMMAND...: waits for a free core first. A failure leaves the file `failed`.
in_background() {
  while (($(jobs -pr | wc -l) >= $(nproc))); do wait -n || true; done
  { "$@" || touch "$scratch/failed"; } &
}

# run_clang_tidy FILE...: paths are from the root, which is the current folder.
run_clang_tidy() (
  local file words built=() start
  local -A flags_of
  # clang-tidy looks for its rules in the folders above a file.
  scratch=$(mktemp -d -p "$build")
  trap 'rm -rf "$scratch"' EXIT
  tidy_version=$(clang-tidy-19 --version | grep -i version)
  mkdir -p "$passed"

  while IFS=$'\t' read -r file words; do flags_of[${file#"$root"/}]=$words; done < <(list_commands)
  for file; do
    if [[ ${flags_of[$file]:-} ]]; then
      built+=("$file")
    else
      # clang-tidy borrows the flags of a source near it.
      in_background "${clang_tidy[@]}" -p "$build" "$file"
    fi
  done
  # Neighbours in the list of paths include much the same headers.
  for ((start = 0; start < ${#built[@]}; start += most_joined)); do
    in_background tidy_group "${built[@]:start:most_joined}"
  done
  wait
  [[ ! -e $scratch/failed ]]
)
