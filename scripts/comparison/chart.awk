# The output of medians.awk as an SVG chart: a line for each job, with dots on a logarithmic axis of S.

BEGIN {
  FS = "\t"
  left = 430; width = 440; top = 56; step = 22
  colour["peer"] = "#767676"; colour["unpruned"] = "#0072b2"; colour["pruned"] = "#d55e00"
}

{
  if (!($1 in line)) line[$1] = ++lines
  label[NR] = $1; kind[NR] = $2; multiple[NR] = $6
  while (10 ^ least > $6) --least
  while (10 ^ most <= $6) ++most
}

function x_of(value) { return left + width * (log(value) / log(10) - least) / (most - least) }

function text(x, y, anchor, words) {
  gsub(/`/, "", words)
  printf "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", x, y + 4, anchor, words
}

function rule(x1, y1, x2, y2, stroke) { printf "<path d=\"M%d %dL%d %d\" stroke=\"%s\"/>\n", x1, y1, x2, y2, stroke }

function dot(x, y, which) {
  printf "<circle cx=\"%.1f\" cy=\"%d\" r=\"%d\" fill=\"%s\"/>\n", x, y, which == "pruned" ? 4 : 6, colour[which]
}

function legend(x, which, words) { dot(x, 18, which); text(x + 12, 18, "start", words) }

END {
  bottom = top + lines * step
  printf "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"13\">\n",
    left + width + 40, bottom + 44
  print "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
  legend(left, "peer", "Peer"); legend(left + 90, "unpruned", "Komet, unpruned"); legend(left + 250, "pruned", "Komet, pruned")
  for (power = least; power <= most; ++power) {
    rule(x_of(10 ^ power), top - step / 2, x_of(10 ^ power), bottom - step / 2, power == 0 ? "#555" : "#ccc")
    text(x_of(10 ^ power), bottom, "middle", 10 ^ power)
  }
  text(left + width / 2, bottom + 24, "middle", "Comparisons a second, in S (higher is faster)")
  for (row = 1; row <= NR; ++row) {
    y = top + (line[label[row]] - 1) * step
    if (!named[label[row]]++) {
      rule(left, y, left + width, y, "#eee")
      text(left - 12, y, "end", label[row])
    }
    dot(x_of(multiple[row]), y, kind[row])
  }
  print "</svg>"
}
