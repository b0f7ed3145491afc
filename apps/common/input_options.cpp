#include <algorithm>

#include <fmt/format.h>

#include <komet/apps/common/input_options.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/io/text.hpp>

namespace komet::app {
namespace {

/// What a command's input may be.
struct Kinds {
  bool genotypes = true;
  bool numbers = true;
  bool missing_cells = true;
  bool sizes = true;  ///< Unless the command has `--vectors` and `--samples` of its own.
};

std::vector<std::string> parse_chromosomes(std::string_view text) {
  std::vector<std::string> names;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(',', begin), text.size());
    if (names.emplace_back(trim(text.substr(begin, end - begin))).empty()) {
      throw UsageError(fmt::format("'{}' is not a list such as 1-22,X", text));
    }
    begin = end + 1;
  }
  return names;
}

void add_filters(const Section& add, Kinds kinds, Filters& filters) {
  const auto add_share = [&](bool offered, Text name, Text help, std::optional<double>& target) {
    if (offered) add.value(name, "F", help, [&target](Text text) { target = parse_number(text); });
  };
  if (kinds.genotypes)
    add.flag("--pass-only", "Drop the records that failed a VCF's FILTER", filters.pass_only);
  add.path("--extract", "FILE", "Keep the vectors that it lists", filters.extract);
  add.path("--exclude", "FILE", "Drop the vectors that it lists", filters.exclude);
  add_place_filters(add, filters);
  if (kinds.genotypes) add.flag("--snps-only", "Drop indels and symbolic alleles", filters.snps_only);
  add.path("--keep", "FILE", "Keep the samples that it lists", filters.keep);
  add.path("--remove", "FILE", "Drop the samples that it lists", filters.remove);
  add_share(kinds.missing_cells, "--mind", "Drop samples with more than this share missing", filters.mind);
  add_share(kinds.numbers, "--min-sample-prevalence", "Drop samples that are above 0 in less than this share",
            filters.sample_prevalence);
  add_share(kinds.missing_cells, "--geno", "Drop vectors with more than this share missing", filters.geno);
  add_share(kinds.numbers, "--min-prevalence", "Drop vectors that are above 0 in less than this share",
            filters.prevalence);
  add_share(kinds.numbers, "--min-row-prevalence", "Likewise the file's rows, be they vectors or samples",
            filters.row_prevalence);
  add_share(kinds.numbers, "--min-column-prevalence", "Likewise its columns", filters.column_prevalence);
  add_share(kinds.genotypes, "--hwe", "Drop variants with a lower Hardy-Weinberg p-value", filters.hwe);
  add_share(kinds.genotypes, "--maf", "Drop variants with a rarer minor allele", filters.maf);
  if (kinds.genotypes)
    add.flag("--nonfounders", "Let those two count samples with parents too", filters.nonfounders);
}

void add_reading(const Section& add, Kinds kinds, InputOptions& reading) {
  constexpr std::string_view formats = "bed, vcf, bcf, tped, csv, tsv, npy or comet";
  add.value("--format", "NAME", fmt::format("{}. Default: by the extension", formats),
            [&, formats](Text text) {
              reading.format = parse_format(text);
              if (!reading.format) throw UsageError(fmt::format("'{}' is not {}", text, formats));
            });
  add.flag("--transpose", "The vectors are a table's columns, not its rows", reading.transpose);
  if (kinds.genotypes) {
    add.flag("--half-calls-as-haploid", "Read 0/. as 0, not as missing", reading.half_calls_as_haploid);
    add.flag("--polyploid-as-missing", "Read calls of three or more alleles as missing",
             reading.polyploid_as_missing);
    add.flag("--gt-as-written", "Take a VCF's call even where it has no reads", reading.gt_as_written);
  }
  if (!kinds.missing_cells) {
    add.flag("--na-as-zero", "Read a missing cell as 0", reading.na_as_zero);
    add.flag("--proportions", "Divide each vector by its sum", reading.proportions);
  }
  add.value("--delimiter", "CHAR", "Between a table's cells. Default: tab, comma or semicolon",
            [&](Text text) { reading.delimiter = parse_delimiter(text); });
  add.flag("--decimal-comma", "Read 1,5 as one and a half", reading.decimal_comma);
  add.flag("--decimal-point", "Read 1.250 as one and a quarter", reading.decimal_point);
  add.value("--skip-lines", "N", "Pass over a table's first N lines",
            [&](Text text) { reading.skip_lines = parse_count(text, 0); });
  add.yes_or_no("header", "The first line names the columns", "The first line is data", reading.header);
  add.yes_or_no("row-labels", "The first column names the rows", "The first column is data",
                reading.row_labels);
  add.values("--drop-column", "NAME", "Leave out this column; may be repeated", reading.drop_columns);
  add.values("--drop-row", "NAME", "Leave out this row; may be repeated", reading.drop_rows);
  add.value("--label-column", "NAME", "This column names the rows",
            [&](Text text) { reading.label_column = text; });
  add.value("--last-column", "NAME", "Leave out the columns after this one",
            [&](Text text) { reading.last_column = text; });
  add.values("--as-data", "NAME", "This row or column holds values; may be repeated", reading.as_data);
  add.value("--rank", "NAME", "Where taxa nest, read only these: genus, 6, or all",
            [&](Text text) { reading.rank = text; });
  add.value("--measure", "NAME", "Where a sample has several columns, read this one",
            [&](Text text) { reading.measure = text; });
  add.value("--list-column", "NAME", "Where a list has its names: a column's name or number",
            [&](Text text) { reading.list_column = text; });
  if (kinds.sizes) {
    add.value("--vectors", "N", "In CoMet's binary input",
              [&](Text text) { reading.vectors = parse_count(text, 1); });
    add.value("--samples", "M", "Likewise", [&](Text text) { reading.samples = parse_count(text, 1); });
  }
  add_filters(add.section("Filters (in this order)"), kinds, reading.filters);
}

}  // namespace

void add_input_options(const Section& add, VectorKind kind, InputOptions& reading) {
  const bool genotypes = kind == VectorKind::genotypes;
  add_reading(
      add, {.genotypes = genotypes, .numbers = !genotypes, .missing_cells = kind != VectorKind::abundances},
      reading);
}

void add_input_options(const Section& add, InputOptions& reading, bool with_sizes) {
  add_reading(add, {.sizes = with_sizes}, reading);
}

void add_place_filters(const Section& add, Filters& filters) {
  add.value("--chr", "LIST", "Keep these chromosomes: 1-22,X",
            [&](Text text) { filters.chromosomes = parse_chromosomes(text); });
  add.value("--from-bp", "N", "With one chromosome: keep from this position",
            [&](Text text) { filters.from_bp = parse_position(text); });
  add.value("--to-bp", "N", "And up to this one", [&](Text text) { filters.to_bp = parse_position(text); });
  // Options are taken in the order in which they were added.
  add.value("--region", "CHR:FROM-TO", "The same three in one", [&](Text text) {
    if (!filters.chromosomes.empty() || filters.from_bp || filters.to_bp) {
      throw UsageError("it takes the place of --chr, --from-bp and --to-bp; leave those out");
    }
    const std::size_t colon = text.rfind(':');
    const std::size_t dash = text.find('-', colon);
    if (colon == 0 || dash == std::string::npos) {
      throw UsageError(fmt::format("'{}' is not a region such as 22:1000000-2000000", text));
    }
    filters.chromosomes = {text.substr(0, colon)};
    filters.from_bp = parse_position(text.substr(colon + 1, dash - colon - 1));
    filters.to_bp = parse_position(text.substr(dash + 1));
  });
}

void add_pair_filters(const Section& add, PairFilters& filters) {
  add.value("--min-distance", "BP", "Drop vectors that are nearer on one chromosome",
            [&](Text text) { filters.min_distance = parse_position(text); });
  add.value("--window", "BP", "Compare only the pairs this near on one chromosome",
            [&](Text text) { filters.window = parse_position(text); });
  add.flag("--inter-chr", "Drop all that are on one chromosome", filters.inter_chr);
  add.path("--between", "FILE", "Compare only the vectors that it lists with the others", filters.between);
}

void add_group_options(const Section& add, Text purpose, SampleSheet& sheet) {
  add.path("--groups", "SHEET", purpose, sheet.path);
  add.value("--group-column", "NAME", "The sheet's column of groups, if several could be",
            [&](Text text) { sheet.group_column = text; });
  add.value("--sample-column", "NAME", "Its column of samples, likewise",
            [&](Text text) { sheet.sample_column = text; });
}

}  // namespace komet::app
