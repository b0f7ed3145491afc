#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/io/detail/table/column_advice.hpp>
#include <komet/io/detail/table/numbers.hpp>
#include <komet/io/detail/table/words.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// What is left of a name without its digits; the same for `s1` and `s2`, and for `a` and `b`.
std::string stem_of(std::string name) {
  if (name.size() == 1) return "";
  return std::erase_if(name, is_digit) > 0 ? name + '0' : name;
}

class ColumnSurvey {
 public:
  ColumnSurvey(const TableLayout& layout, const InputOptions& options, SomeRows rows)
      : layout_(layout), options_(options), rows_(rows) {}

  [[nodiscard]] std::string advice(Index culprit) const {
    std::vector<Index> strays;
    std::vector<std::vector<Index>> runs(1);
    for (const Index column : layout_.value_columns) {
      const bool is_stray = column == culprit || is_text(column) || is_named_stray(layout_, column, options_);
      (is_stray ? strays : runs.back()).push_back(column);
      if (is_stray && !runs.back().empty()) runs.emplace_back();
    }
    if (runs.back().empty()) runs.pop_back();
    if (runs.empty())
      return "the table has no column of numbers; check --delimiter, or code its cells as numbers";
    if (strays.size() + 1 == layout_.value_columns.size() && layout_.label_column &&
        !is_unique(*layout_.label_column)) {
      return "with one column of numbers and labels that repeat, this is a long table; pivot it, so that "
             "each "
             "vector has one row and each sample one column";
    }

    // Metadata mostly follows the values. So the first run is taken for them, unless another is clearly
    // likelier.
    std::ranges::stable_sort(runs,
                             [](const auto& one, const auto& other) { return one.size() > other.size(); });
    const auto first = std::ranges::min_element(runs, {}, [](const auto& run) { return run.front(); });
    if (first->front() == layout_.value_columns.front() && !outweighs(runs.front(), *first))
      std::rotate(runs.begin(), first, first + 1);

    const std::vector<Index> parted = parted_from(runs[0], runs);
    if (runs.size() < 2 || runs[1].size() < 2 || parted.empty())
      return "give " + options_text(strays, parted) + doubts_text(strays, parted);
    return fmt::format("give {} if the values are {}, or {} if they are {}{}", options_text(strays, parted),
                       span_text(runs[0]), options_text(strays, parted_from(runs[1], runs)),
                       span_text(runs[1]), doubts_text(strays, parted));
  }

 private:
  [[nodiscard]] bool is_text(Index column) const { return holds_text(rows_, column, options_); }

  [[nodiscard]] std::string stem(Index column) const {
    return layout_.names.empty() ? "" : stem_of(layout_.names[column]);
  }

  /// Numbered names speak for values, as length does.
  [[nodiscard]] bool outweighs(const std::vector<Index>& run, const std::vector<Index>& other) const {
    const auto is_numbered = [&](const std::vector<Index>& some) {
      return stem(some.front()) == stem(some.back());
    };
    if (other.size() == 1) return run.size() > 1;
    return !is_numbered(other) && (run.size() > 3 * other.size() || is_numbered(run));
  }

  [[nodiscard]] std::vector<Index> parted_from(const std::vector<Index>& values,
                                               const std::vector<std::vector<Index>>& runs) const {
    std::vector<Index> parted;
    for (const std::vector<Index>& run : runs) {
      if (&run == &values) continue;
      std::ranges::copy_if(run, std::back_inserter(parted),
                           [&](Index column) { return !is_like(column, values); });
    }
    return parted;
  }

  [[nodiscard]] std::string span_text(const std::vector<Index>& run) const {
    return excerpt(layout_.name_of(run.front())) + " to " + excerpt(layout_.name_of(run.back()));
  }

  [[nodiscard]] bool is_like(Index column, const std::vector<Index>& values) const {
    if (layout_.is_vouched[column]) return true;
    return !layout_.names.empty() &&
           (stem(column) == stem(values.front()) || stem(column) == stem(values.back()));
  }

  [[nodiscard]] bool is_unique(Index column) const {
    std::set<std::string_view> seen;
    return std::ranges::all_of(rows_, [&](const CsvRow* row) { return seen.insert((*row)[column]).second; });
  }

  /// One of `strays` that makes better labels than those that were taken.
  [[nodiscard]] std::optional<Index> better_labels(const std::vector<Index>& strays) const {
    const std::optional<Index> taken = layout_.label_column;
    if (!taken || !options_.label_column.empty() || layout_.producer != nullptr) return std::nullopt;
    if (is_unique(*taken) && (layout_.labels_sure || is_text(*taken))) return std::nullopt;
    const auto better = std::ranges::find_if(strays, [&](Index column) {
      return is_unique(column) && (is_text(column) || names_labels(layout_.name_of(column)));
    });
    return better == strays.end() ? std::nullopt : std::optional(*better);
  }

  [[nodiscard]] std::string options_text(const std::vector<Index>& strays,
                                         const std::vector<Index>& parted) const {
    std::set<Index> dropped(strays.begin(), strays.end());
    dropped.insert(parted.begin(), parted.end());
    std::vector<std::string> words;
    const std::optional<Index> labels = better_labels(strays);
    if (labels) {
      words.push_back(layout_.option_for("--label-column", *labels));
      dropped.erase(*labels);
      // Unnamed numbers beside the values may be values, but not if the labels stand between.
      const Index taken = layout_.label_column.value_or(0);
      if (layout_.labels_sure || is_text(taken) || strays.front() == layout_.value_columns.front())
        dropped.insert(taken);
    }
    constexpr std::size_t most_listed = 12;
    if (dropped.size() > most_listed) {
      Index last = 0;
      for (const Index column : layout_.value_columns)
        last = dropped.contains(column) || column == labels ? last : column;
      if (last < layout_.value_columns.back() && last > labels.value_or(0)) {
        words.push_back(layout_.option_for("--last-column", last));
        dropped.erase(dropped.upper_bound(last), dropped.end());
      }
    }
    constexpr std::size_t most_typed = 200;
    for (const Index column : dropped) {
      if (words.size() < most_typed) words.push_back(layout_.option_for("--drop-column", column));
    }
    return fmt::format("{}", fmt::join(words, " "));
  }

  [[nodiscard]] std::string doubts_text(const std::vector<Index>& strays,
                                        const std::vector<Index>& parted) const {
    if (!parted.empty()) {
      std::vector<std::string> names;
      names.reserve(parted.size());
      for (const Index column : parted) names.push_back(layout_.name_of(column));
      return fmt::format(
          ". The numbers of {} stand apart from the values; for any column that does hold values, "
          "give --as-data in its place",
          list_text(names));
    }
    const bool are_all_text = std::ranges::all_of(strays, [&](Index column) { return is_text(column); });
    return are_all_text ? "" : ", with --as-data in its place for any column that does hold values";
  }

  const TableLayout& layout_;
  const InputOptions& options_;
  SomeRows rows_;
};

}  // namespace

bool holds_text(SomeRows rows, Index column, const InputOptions& options) {
  Index balance = 0;
  for (const CsvRow* row : rows) {
    const std::optional<double> value = parse_value((*row)[column], options);
    balance += value ? -Index{!std::isnan(*value)} : Index{!could_be_value((*row)[column])};
  }
  return balance > 0;
}

bool is_named_stray(const TableLayout& layout, Index column, const InputOptions& options) {
  if (layout.names.empty() || options.row_labels.has_value() || layout.is_vouched[column]) return false;
  return names_annotation(layout.names[column]) || names_labels(layout.names[column]);
}

std::string column_advice(const TableLayout& layout, SomeRows rows, Index culprit,
                          const InputOptions& options) {
  return ColumnSurvey(layout, options, rows).advice(culprit);
}

}  // namespace komet::detail
