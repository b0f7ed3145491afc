# Reads cuobjdump's resource usage and then its machine code, both demangled, and judges the hot kernels.

BEGIN {
  add_family("run_grid.*WarpgroupGrid", "BGMMA[.]64x256x256[.]AND[.]POPC", "sm_90")
  add_family("pack_panels", "", "sm_90")
  add_family("run_grid.*BitTile", "BMMA[.]168256[.]AND[.]POPC", "sm_[89]")
  add_family("run_grid.*HalfTile", "HMMA")
  add_family("TeamProduct.*CountBits", "POPC")
  add_family("TeamProduct")
  add_family("pack_steps")
  add_family("Scan<")
  add_family("ScoreCandidates<", "POPC")
  add_family("score_candidates")
  add_family("encode_levels")
}

# A kernel is of the first family that its name matches. It must have that family's instruction, if there is one.
# Without a pattern for them, all architectures have the family.
function add_family(name_pattern, instruction_pattern, architecture_pattern) {
  family[++families] = name_pattern
  instruction[families] = instruction_pattern
  architectures[families] = architecture_pattern
}

/^arch = / { architecture = $3 }

/^[ \t]*Function / {
  kernel = $0
  sub(/^[ \t]*Function (: )?/, "", kernel)
  sub(/:$/, "", kernel)
  for (kind = 1; kind <= families && kernel !~ family[kind]; ++kind) {}
  if (kind <= families && !(kernel in kind_of)) {
    kind_of[kernel] = kind
    kernels[++count] = kernel
    ++members[kind]
  }
  next
}

kind > families { next }

$1 ~ /^REG:/ {
  registers[kernel] = substr($1, 5)
  if ($0 !~ / STACK:0 / || $0 !~ / LOCAL:0 /) uses_local[kernel] = 1
}

/^[ \t]*\/\*[0-9a-f]+\*\// {
  if ($0 ~ "[ \t]" instruction[kind]) has_instruction[kernel] = 1
  if ($0 ~ /[ \t](STL|LDL)[. ]/) uses_local[kernel] = 1
  if ($0 ~ /[.]CAS[.]64/) swaps[kernel] = 1
  if ($0 ~ /UBLKCP/) copies_in_bulk[kernel] = 1
  if ($0 ~ /USETMAXREG/) moves_registers[kernel] = 1
  if ($0 ~ /BPT[.]TRAP/) traps[kernel] = 1
  # Where ptxas warns that it has serialized the products, each is a group of its own, and is waited for in full.
  if ($0 ~ /GMMA/ && $0 !~ /gsb0/) groups_products[kernel] = 1
  if ($0 ~ /WARPGROUP[.]DEPBAR[.]LE gsb0, 0x1/) overlaps_groups[kernel] = 1
}

# The functor, without its parameters or the launch that Kokkos wraps around it.
function short_name(name) {
  sub(/^void /, "", name)
  sub(/^.*cuda_parallel_launch_[a-z_]*<Kokkos::Impl::Parallel[A-Za-z]*</, "", name)
  sub(/, Kokkos::(Team|Range|MDRange)Policy<.*/, "", name)
  gsub(/(komet|detail|cuda|_INTERNAL_[A-Za-z0-9_]*|\(anonymous namespace\))::/, "", name)
  if (match(name, /[a-z>]\(/)) name = substr(name, 1, RSTART)
  return name
}

function fail(message) {
  print "FAILED: " message
  failed = 1
}

function check_warpgroups(kernel) {
  if (!(kernel in groups_products) || !(kernel in overlaps_groups)) fail("its wgmma instructions are serialized")
  if (!(kernel in copies_in_bulk)) fail("it has no bulk copy")
  if (!(kernel in traps)) fail("no wait in it traps")
  # With fewer, the consumers would wait for ever for theirs.
  if (!(kernel in moves_registers) || registers[kernel] != 168) fail("it does not share out 168 registers a thread")
}

END {
  print "registers  kernel (" architecture ")"
  for (row = 1; row <= count; ++row) {
    kernel = kernels[row]
    printf "%9s  %s\n", registers[kernel], short_name(kernel)
    if (!(kernel in has_instruction)) fail("it has no instruction like " instruction[kind_of[kernel]])
    if (kernel in uses_local) fail("it uses local memory")
    if (kernel in swaps) fail("a 64-bit atomic in it is a compare-and-swap loop")
    if (registers[kernel] == "") fail("cuobjdump gave no resource usage for it")
    if (kernel ~ /WarpgroupGrid/) check_warpgroups(kernel)
  }
  for (kind = 1; kind <= families; ++kind) {
    if (architecture ~ architectures[kind] && !members[kind]) fail("no kernel's name matches " family[kind])
  }
  exit failed
}
