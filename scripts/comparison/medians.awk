# From a line for each run (label, kind, comparisons, seconds, peak bytes) to one for each label and kind, in their first
# order: label, kind, runs, median seconds, comparisons a second, that in units of the first line's, and the highest peak.

BEGIN { FS = OFS = "\t" }

{
  job = $1 OFS $2
  if (!(job in runs)) order[++jobs] = job
  comparisons[job] = $3
  if ($5 + 0 > peak[job]) peak[job] = $5 + 0
  for (place = ++runs[job]; place > 1 && sorted[job, place - 1] > $4 + 0; --place) sorted[job, place] = sorted[job, place - 1]
  sorted[job, place] = $4 + 0
}

END {
  for (number = 1; number <= jobs; ++number) {
    job = order[number]
    seconds = (sorted[job, int((runs[job] + 1) / 2)] + sorted[job, int(runs[job] / 2) + 1]) / 2
    rate = comparisons[job] / seconds
    if (number == 1) yardstick = rate
    print job, runs[job], seconds, rate, rate / yardstick, peak[job] + 0
  }
}
