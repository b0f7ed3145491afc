#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/table/measures.hpp>
#include <komet/io/detail/table/words.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// For each column of values, the place of the longest ending that it has. Empty unless each has one.
std::vector<Index> find_measures(const TableLayout& layout, const std::vector<std::string_view>& endings) {
  std::vector<Index> measures;
  for (const Index column : layout.value_columns) {
    // By keys, since R writes a point for each space and bracket.
    const std::string key = endings.empty() ? "" : key_of(layout.names[column]);
    const auto fit = [&](std::string_view ending) {
      return key.ends_with(key_of(ending)) ? std::ssize(ending) : -1;
    };
    const auto best = std::ranges::max_element(endings, {}, fit);
    if (best == endings.end() || fit(*best) < 0) return {};
    measures.push_back(best - endings.begin());
  }
  return measures;
}

std::string title_of(std::string_view ending) {
  return ending.empty() ? "depth" : std::string(ending.substr(1));
}

}  // namespace

void choose_measure(const std::string& file, const InputOptions& options, TableLayout& layout,
                    std::vector<InputNote>& notes) {
  const std::vector<std::string_view> endings = split(layout.producer ? layout.producer->measures : "", '|');
  const std::vector<Index> measures = find_measures(layout, endings);
  const std::set<Index> present(measures.begin(), measures.end());
  std::vector<std::string> titles;
  titles.reserve(present.size());
  for (const Index measure : present) titles.push_back(title_of(endings[measure]));

  const auto chosen = std::ranges::find_if(present, [&](Index measure) {
    return options.measure.empty() || key_of(title_of(endings[measure])) == key_of(options.measure);
  });
  if (chosen == present.end() && !options.measure.empty()) {
    throw Error(fmt::format("{}: --measure {} is not in the table; {}", file, excerpt(options.measure),
                            titles.empty() ? "leave the option out" : "give one of " + list_text(titles)));
  }
  if (present.size() < 2) return;

  Index kept = 0;
  for (std::size_t place = 0; place < measures.size(); ++place) {
    if (measures[place] == *chosen) layout.value_columns[kept++] = layout.value_columns[place];
  }
  layout.value_columns.resize(kept);
  layout.records.resize(kept);
  layout.record_count = kept;
  add_note(notes, "other_measures", std::ssize(measures) - kept, "column",
           fmt::format("of measures other than {} dropped; --measure takes {}",
                       excerpt(title_of(endings[*chosen])), list_text(titles)));
}

}  // namespace komet::detail
