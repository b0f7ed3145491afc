#include <fmt/core.h>

#include <komet/apps/input_options.hpp>
#include <komet/apps/option_values.hpp>

namespace komet::app {

void add_input_options(const Section& add, const Metric& metric, InputOptions& reading) {
  add.value("--format", "NAME", "bed, vcf, bcf, csv, tsv or npy. Default: by the extension", [&](Text text) {
    reading.format = parse_format(text);
    if (!reading.format) throw UsageError(fmt::format("'{}' is not bed, vcf, bcf, csv, tsv or npy", text));
  });
  add.flag("--transpose", "Compare a table's columns, not its rows", reading.transpose);
  if (std::holds_alternative<Ccc>(metric)) {
    add.flag("--half-calls-as-haploid", "Read 0/. as 0, not as missing", reading.half_calls_as_haploid);
    add.flag("--polyploid-as-missing", "Read calls of three or more alleles as missing",
             reading.polyploid_as_missing);
  }
  if (std::holds_alternative<Ps>(metric))
    add.flag("--na-as-zero", "Read a missing cell as 0", reading.na_as_zero);
  add.value("--delimiter", "CHAR", "Between a table's cells. Default: tab, comma or semicolon",
            [&](Text text) { reading.delimiter = parse_delimiter(text); });
  add.flag("--decimal-comma", "Read 1,5 as one and a half", reading.decimal_comma);
  add.value("--skip-lines", "N", "Pass over a table's first N lines",
            [&](Text text) { reading.skip_lines = parse_count(text, 0); });
  add.yes_or_no("header", "The first line names the columns", "The first line is data", reading.header);
  add.yes_or_no("row-labels", "The first column names the rows", "The first column is data",
                reading.row_labels);
  add.values("--drop-column", "NAME", "Leave out this column; may be repeated", reading.drop_columns);
}

}  // namespace komet::app
