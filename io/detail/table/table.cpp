#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/io/detail/table/table.hpp>
#include <komet/io/detail/table/words.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

template <class Entry>
void keep_entries(std::vector<Entry>& entries, std::span<const Index> places) {
  if (entries.empty()) return;
  std::vector<Entry> kept;
  kept.reserve(places.size());
  for (const Index place : places) kept.push_back(std::move(entries[place]));
  entries = std::move(kept);
}

}  // namespace

std::string row_handle(std::string_view label, Index record) {
  return can_be_typed(label) ? std::string(label) : std::to_string(record);
}

std::string_view Table::name(Axis axis, Index line) const {
  if (axis == Axis::rows) return labels.empty() ? std::string_view() : labels[line];
  return layout.names.empty() ? std::string_view() : layout.names[layout.value_columns[line]];
}

std::string Table::describe(Axis axis, Index line) const {
  if (!name(axis, line).empty()) return fmt::format("{} {}", noun_of(axis), excerpt(name(axis, line)));
  return axis == Axis::rows ? fmt::format("row {} (counted from 0)", records[line])
                            : fmt::format("column {}", layout.value_columns[line] + 1);
}

bool Table::is_vouched(Axis axis, Index line) const {
  return axis == Axis::rows ? is_vouched_row[line] : layout.is_vouched[layout.value_columns[line]];
}

std::string Table::way_out(Axis axis, std::span<const Index> lines) const {
  const auto options = [&](std::string_view option) {
    std::vector<std::string> words;
    constexpr std::size_t most_typed = 300;
    for (const Index line : lines.first(std::min(lines.size(), most_typed))) {
      const std::string word = axis == Axis::rows
                                   ? option_text(option, row_handle(name(axis, line), records[line]))
                                   : layout.option_for(option, layout.value_columns[line]);
      if (std::ranges::count(words, word) == 0) words.push_back(word);
    }
    return fmt::format("{}", fmt::join(words, " "));
  };
  const std::string drop = options(axis == Axis::rows ? "--drop-row" : "--drop-column");
  if (lines.size() == 1)
    return fmt::format("give {}, or {} if it does hold values", drop, options("--as-data"));
  return fmt::format("give {}, with --as-data in its place for any that does hold values", drop);
}

void Table::keep(Axis axis, std::span<const Index> lines, const InputOptions& options) {
  cells = cells.select(axis, lines, options);
  if (axis == Axis::columns) {
    keep_entries(layout.value_columns, lines);
    keep_entries(layout.records, lines);
    return;
  }
  keep_entries(records, lines);
  keep_entries(labels, lines);
  keep_entries(levels, lines);
  keep_entries(is_vouched_row, lines);
}

}  // namespace komet::detail
