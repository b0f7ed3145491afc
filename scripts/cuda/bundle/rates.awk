# Turns the CSV of komet_benchmarks into rates and their ratios to the two yardsticks.
# Fails if a row has no rate, or if a yardstick or a family of benchmarks is absent.

BEGIN { FS = "," }

# Counters come last, so they are counted from the end: a name or a label may hold commas.
/^name,/ {
  for (field = 1; field <= NF; ++field) if ($field ~ /^"?comparisons"?$/) from_end = NF - field
}

/^"/ {
  split($0, quoted, "\"")
  name = quoted[2]
  sub(/(\/(iterations|min_time):[^\/]*)*(\/(real|manual)_time)?$/, "", name)
  names[++count] = name
  rate[name] = from_end == "" ? 0 : $(NF - from_end) + 0
}

function ratio(name, yardstick) { return rate[yardstick] > 0 ? sprintf("%.3f", rate[name] / rate[yardstick]) : "-" }

function expect(start,    row) {
  for (row = 1; row <= count; ++row) if (index(names[row], start) == 1) return
  printf "%-52s %13s\n", start "...", "ABSENT"
  failed = 1
}

END {
  # Volta has no Tensor Cores for int8.
  gemm = ("yardstick/cublas_fp16" in rate) ? "cublas_fp16" : "cublas_int8"
  bare = "yardstick/" gemm
  four = "yardstick/four_products"
  printf "%-52s %13s %13s %15s\n", "benchmark", "comparisons/s", "/ " gemm, "/ four_products"
  for (row = 1; row <= count; ++row) {
    name = names[row]
    if (rate[name] > 0) {
      printf "%-52s %13.3e %13s %15s\n", name, rate[name], ratio(name, bare), ratio(name, four)
    } else {
      printf "%-52s %13s\n", name, "FAILED"
      failed = 1
    }
  }
  expect(bare); expect(four); expect("ccc/"); expect("ps/"); expect("triples/"); expect("sweep/")
  exit failed
}
