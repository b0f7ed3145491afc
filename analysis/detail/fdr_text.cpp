#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/analysis/detail/fdr_text.hpp>
#include <komet/analysis/detail/number_text.hpp>
#include <komet/io/detail/results/named_table.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

constexpr std::array<std::string_view, 4> class_names{"any", "near", "far", "between"};
constexpr std::array<std::string_view, 2> measure_names{"value", "score"};

/// The place among `names` of the row's cell, or 0 if the table has no such column.
template <class Names>
std::size_t choice_in(const NamedTable& file, std::string_view name, const Names& names) {
  const std::optional<Index> column = file.find(name);
  if (!column) return 0;
  const auto found = std::ranges::find(names, file.text(*column));
  if (found == names.end()) {
    file.fail(fmt::format("{} in the column {} is none of {}; give the table as --fdr-table wrote it",
                          excerpt(file.text(*column)), name, fmt::join(names, ", ")));
  }
  return found - names.begin();
}

}  // namespace

std::string_view name_of(Distance distance) { return class_names[static_cast<std::size_t>(distance)]; }

void write_fdr_table(const FdrTable& table, TextOutput out) {
  const bool is_plain = !table.on_score && std::ranges::all_of(table.classes, [](const FdrClass& each) {
    return each.distance == Distance::any;
  });
  out << "threshold\treal_edges\texpected_false\tfdr\tused" << (is_plain ? "\n" : "\tclass\tmeasure\n");
  for (const FdrClass& each : table.classes) {
    const std::string ending =
        is_plain ? ""
                 : fmt::format("\t{}\t{}", name_of(each.distance), measure_names[table.on_score ? 1 : 0]);
    for (const FdrRow& row : each.rows) {
      const bool used = each.used && each.used->threshold == row.threshold;
      out << fmt::format("{}\t{}\t{}\t{}\t{:d}{}\n", row.threshold, row.real,
                         statistic_text(row.expected_false, 12), statistic_text(row.fdr), used, ending);
    }
  }
  out.flush();
}

FdrTable read_fdr_table(const std::filesystem::path& path) {
  NamedTable file(path, {"threshold", "real_edges", "expected_false", "fdr", "used"},
                  "what --fdr-table writes");
  FdrTable table;
  std::map<Distance, FdrClass> classes;
  while (file.next()) {
    const bool on_score = choice_in(file, "measure", measure_names) == 1;
    if (!classes.empty() && on_score != table.on_score)
      file.fail("its measure is not that of the lines above; give the table of one run");
    table.on_score = on_score;
    const auto distance = static_cast<Distance>(choice_in(file, "class", class_names));
    FdrClass& each = classes.try_emplace(distance, FdrClass{distance}).first->second;
    each.rows.push_back({file.number(file.column("threshold")), file.integer(file.column("real_edges")),
                         file.number(file.column("expected_false")), file.number_or_nan(file.column("fdr"))});
    if (file.integer(file.column("used")) != 0) each.used = each.rows.back();
  }
  for (auto& [distance, each] : classes) {
    std::ranges::sort(each.rows, {}, &FdrRow::threshold);
    table.classes.push_back(std::move(each));
  }
  return table;
}

}  // namespace komet::detail
