#include <algorithm>

#include <komet/analysis/detail/fdr_text.hpp>
#include <komet/analysis/detail/number_text.hpp>
#include <komet/io/results/named_table.hpp>

namespace komet::detail {

void write_fdr_table(const FdrTable& table, TextOutput out) {
  out << "threshold\treal_edges\texpected_false\tfdr\tused\n";
  for (const FdrRow& row : table.rows) {
    const bool used = table.used && table.used->threshold == row.threshold;
    out << fmt::format("{}\t{}\t{}\t{}\t{:d}\n", row.threshold, row.real,
                       statistic_text(row.expected_false, 12), statistic_text(row.fdr), used);
  }
  out.flush();
}

FdrTable read_fdr_table(const std::filesystem::path& path) {
  NamedTable file(path, {"threshold", "real_edges", "expected_false", "fdr", "used"},
                  "what --fdr-table writes");
  FdrTable table;
  while (file.next()) {
    table.rows.push_back({file.number(file.column("threshold")), file.integer(file.column("real_edges")),
                          file.number(file.column("expected_false")),
                          file.number_or_nan(file.column("fdr"))});
    if (file.integer(file.column("used")) != 0) table.used = table.rows.back();
  }
  std::ranges::sort(table.rows, {}, &FdrRow::threshold);
  return table;
}

}  // namespace komet::detail
