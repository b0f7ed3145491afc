#pragma once

// The examples at the foot of each --help.

namespace komet::app::help {

inline constexpr const char* komet = R"(Examples:
  komet generate example -o data                   make a small PLINK file to try
  komet ccc data/example.bed --threshold 0.7       linked pairs of alleles
  komet duo expression.tsv --top 1000 -o duo.tsv   the 1,000 strongest high/low patterns
  komet ps plots.csv -o similar.tsv                1 minus Bray-Curtis, for all pairs of rows
  komet ccc cohort.bed --fdr 0.05 -o edges.tsv     what chance and ancestry do not explain
  komet report edges.tsv -o report.html            its blocs, drawn

komet COMMAND --help lists a command's options.)";

inline constexpr const char* ccc = R"(Examples:
  komet ccc cohort.bed --fdr 0.05 -o edges.tsv
  komet ccc cohort.bed --threshold 0.7 -o edges.tsv
  komet ccc chr22.vcf.gz --top 100 --histogram values.tsv
  komet ccc cohort.bed --threshold 0.7,0.9,0.7,1.4 -o edges.tsv.gz --report run.json
  komet ccc cohort.bed --way 3 --threshold 0.35 -o triples.tsv
  mpiexec -n 64 komet ccc cohort.bed --threshold 0.7 -o run.komet --resume)";

inline constexpr const char* duo = R"(Examples:
  komet duo counts.tsv --fdr 0.05 -o edges.tsv
  komet duo expression.npy --quantile 1/3 --top 1000
  komet duo expression.tsv --middle missing --threshold 0.7 -o edges.tsv)";

inline constexpr const char* ps = R"(Examples:
  komet ps plots.csv -o similar.tsv
  komet ps otu_table.tsv --transpose --top 20
  komet ps counts.npy --threshold 0.8 --precision double -o similar.tsv.gz)";

inline constexpr const char* view = R"(Examples:
  komet view run.komet | head
  komet view run.komet -o edges.tsv.gz --histogram values.tsv)";

inline constexpr const char* plan = R"(Examples:
  komet plan ccc --vectors 1000000 --samples 50000 --ranks 64 --rate 3e11 --memory 4G
  komet plan duo --way 3 --vectors 20000 --samples 1000 --ranks 16 --rate 5e10 --link 100M)";

inline constexpr const char* generate = R"(Examples:
  komet generate example -o data
  komet generate array expression -o workloads
  komet generate array -o small --vectors 500 --samples 1000 --missing 0.05 --seed 7)";

}  // namespace komet::app::help
