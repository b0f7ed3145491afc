# Turns one --report of komet, which ran from `start` to `end`, into a row of times. With no `job`, prints the heading.

BEGIN {
  stages = split("open read multiply select write", stage)
  layout = "%-10s %-7s %-8s %-6s %8s %8s %8s %13s"
  if (job == "") {
    printf layout, "job", "backend", "kernel", "pruned", "vectors", "rows", "seconds", "comparisons/s"
    for (number = 1; number <= stages; ++number) printf " %8s", stage[number]
    printf " %8s\n", "other"
    exit
  }
}

# The report has a field a line, and two spaces for each level.
{
  is_outermost = /^  "/
  gsub(/[":,]/, "")
  if (is_outermost) value[section = $1] = $2
  else value[section "." $1] = $2
}

function field(name) {
  if (name in value) return value[name]
  print "error: the report has no " name
  exit 1
}

END {
  if (job == "") exit
  other = seconds = end - start
  printf layout, job, field("backend"), field("kernel"), field("settings.prune") == "true" ? "yes" : "no",
    field("input.vectors"), field("counts.rows"), sprintf("%.3f", seconds),
    sprintf("%.3e", field("counts.comparisons") / seconds)
  for (number = 1; number <= stages; ++number) {
    printf " %8.3f", field("seconds." stage[number])
    other -= field("seconds." stage[number])
  }
  printf " %8.3f\n", other
}
