#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/sparse_labels.hpp>
#include <komet/io/detail/shell_word.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// The first few, each with its number of rows.
std::string feature_types_text(const std::map<std::string, Index>& counts) {
  constexpr Index most_shown = 8;
  std::string text;
  Index shown = 0;
  for (const auto& [type, count] : counts) {
    if (shown++ == most_shown) return text + ", ...";
    text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", shell_word(type.substr(0, 60)), count);
  }
  return text;
}

}  // namespace

std::vector<bool> rows_of_feature_type(const std::vector<std::string>& types, const std::string& file,
                                       const InputOptions& options, std::vector<InputNote>& notes) {
  const std::string& asked = options.feature_type;
  const std::string wanted = asked.empty() ? "gene expression" : to_lower(asked);
  std::map<std::string, Index> others;
  for (const std::string& type : types) ++others[type];
  if (wanted == "all" || (asked.empty() && others.size() < 2)) return {};
  if (types.empty())
    throw Error(fmt::format("{}: its rows have no feature types; leave out --feature-type", file));

  if (std::erase_if(others, [&](const auto& other) { return to_lower(other.first) == wanted; }) == 0) {
    throw Error(fmt::format("{}: no row has the feature type {}; give --feature-type with one of {}", file,
                            excerpt(asked.empty() ? "Gene Expression" : asked), feature_types_text(others)));
  }
  if (others.empty()) return {};
  std::vector<bool> kept(types.size());
  for (std::size_t row = 0; row < types.size(); ++row) kept[row] = !others.contains(types[row]);
  add_note(
      notes, "other_feature_types", std::ranges::count(kept, false), "row",
      fmt::format("of another feature type skipped (see --feature-type): {}", feature_types_text(others)));
  return kept;
}

template <class Real>
void label_sparse(Input<Real>& input, Labels rows, Labels columns, const std::vector<bool>& kept_rows,
                  const InputOptions& options) {
  if (!kept_rows.empty()) {
    if (!options.transpose) input.record_count = std::ssize(kept_rows);
    Labels kept;
    for (Index row = 0; row < std::ssize(rows.ids); ++row) {
      if (!kept_rows[row]) continue;
      kept.ids.push_back(std::move(rows.ids[row]));
      kept.records.push_back(row);
    }
    rows = std::move(kept);
  }
  if (options.transpose) std::swap(rows, columns);
  if (needs_labels(options)) input.labels = std::move(rows);
  if (needs_sample_names(options)) input.samples = std::move(columns.ids);
}

template void label_sparse(Input<float>&, Labels, Labels, const std::vector<bool>&, const InputOptions&);
template void label_sparse(Input<double>&, Labels, Labels, const std::vector<bool>&, const InputOptions&);

}  // namespace komet::detail
