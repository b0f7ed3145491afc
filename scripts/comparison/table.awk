# The output of medians.awk as a Markdown table. A job with fewer runs than `rounds` is marked.

BEGIN { FS = "\t" }

{
  if (!($1 in peak)) order[++labels] = $1
  if ($7 + 0 >= peak[$1]) peak[$1] = $7 + 0
  if ($3 < rounds) marked = 1
  multiple = sprintf($6 < 0.1 ? "%.3f" : $6 < 10 ? "%.2f" : $6 < 100 ? "%.1f" : "%.0f", $6)
  if ($2 == "pruned") {
    pruned[$1] = sprintf("%.2f | %s", $4, multiple)
  } else {
    whole[$1] = sprintf("%.2f%s | %.2e | %s", $4, $3 < rounds ? " †" : "", $5, multiple)
  }
}

END {
  print "| Job | Unpruned: seconds | Comparisons/s | In S | Pruned: seconds | In S | Peak MB |"
  print "|---|--:|--:|--:|--:|--:|--:|"
  for (number = 1; number <= labels; ++number) {
    label = order[number]
    printf "| %s | %s | %s | %s |\n", label, whole[label], label in pruned ? pruned[label] : "|",
      peak[label] ? sprintf("%.0f", peak[label] / 1e6) : ""
  }
  if (marked) print "\n† One run."
}
