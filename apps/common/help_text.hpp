#pragma once

// The examples at the foot of each --help.

namespace komet::app::help {

inline constexpr const char* komet = R"(Examples:
  komet generate example -o data                   make a small PLINK file to try
  komet ccc data/example.bed --threshold 0.7       linked pairs of alleles
  komet ld data/example.bed --threshold 0.5        r squared, as journals expect it
  komet epistasis study.bed                        pairs that act together on being a case
  komet duo expression.tsv --top 1000 -o duo.tsv   the 1,000 strongest high/low patterns
  komet ps plots.csv -o similar.tsv                1 minus Bray-Curtis, for all pairs of rows
  komet ccc cohort.bed --fdr 0.05 -o edges.tsv     what chance and ancestry do not explain
  komet report edges.tsv -o report.html            its blocs, drawn

komet COMMAND --help lists a command's options.)";

inline constexpr const char* view = R"(Examples:
  komet view run.komet | head
  komet view run.komet --threshold 0.9 --region 22:1000000-2000000
  komet view run.komet -o edges.tsv.gz --histogram values.tsv)";

inline constexpr const char* plan = R"(Examples:
  komet plan ccc chr*.bed --maf 0.05 --threshold 0.7 --ranks 64
  komet plan ccc --vectors 1000000 --samples 50000 --ranks 64 --rate 3e11 --memory 4G
  komet plan duo --way 3 --vectors 20000 --samples 1000 --ranks 16 --rate 5e10 --link 100M)";

inline constexpr const char* generate = R"(Examples:
  komet generate example -o data
  komet generate array expression -o workloads
  komet generate array -o small --vectors 500 --samples 1000 --missing 0.05 --seed 7)";

}  // namespace komet::app::help
