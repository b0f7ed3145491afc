#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/table/header.hpp>
#include <komet/io/detail/table/layout.hpp>
#include <komet/io/detail/table/measures.hpp>
#include <komet/io/detail/table/numbers.hpp>
#include <komet/io/detail/table/words.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/detail/unicode.hpp>

namespace komet::detail {
namespace {

class LayoutFinder {
 public:
  LayoutFinder(const std::string& file, const CsvRow& first, const InputOptions& options,
               std::vector<InputNote>& notes)
      : file_(file), first_(first), options_(options), notes_(notes) {}

  TableLayout find(const std::optional<CsvRow>& header, const Preamble& preamble) {
    take_names(header);
    is_dropped_.resize(layout_.width);
    layout_.is_vouched.resize(layout_.width);
    follow_options();
    if (is_labelled()) {
      pass_row_numbers();
      follow_producer();
      follow_preamble(preamble);
      if (ends_with_taxonomy()) drop(layout_.width - 1);
      choose_label();
    }
    list_values();
    return std::move(layout_);
  }

 private:
  [[nodiscard]] bool is_labelled() const { return options_.row_labels.value_or(true); }
  [[nodiscard]] bool has_names() const { return !layout_.names.empty(); }
  [[nodiscard]] bool is_text(Index column) const {
    return column < first_.size() && !could_be_value(first_[column]);
  }

  void drop(Index column) { is_dropped_[column] = is_dropped_[column] || !layout_.is_vouched[column]; }

  void take_names(const std::optional<CsvRow>& header) {
    layout_.width = first_.size();
    layout_.width_line = first_.line;
    if (!header) return;
    layout_.header_line = header->line;
    if (is_labelled() && is_one_short(*header, first_)) {
      if (names_labels((*header)[0]) && is_text(0) && !is_text(1) && !options_.row_labels.has_value()) {
        throw Error(
            fmt::format("{}: line {} has one name fewer than line {} has cells, though it starts with {}; "
                        "give every column "
                        "a name",
                        file_, header->line, first_.line, excerpt((*header)[0])));
      }
      layout_.names.emplace_back();
    } else {
      layout_.width_line = header->line;
    }
    for (Index cell = 0; cell < header->filled_size(); ++cell) layout_.names.emplace_back((*header)[cell]);
    layout_.width = std::ssize(layout_.names);
  }

  /// Those of this name, or else the one of this number.
  [[nodiscard]] std::vector<Index> columns_called(const std::string& name) const {
    std::vector<Index> found;
    const std::string wanted = comparable(name);
    for (Index column = 0; column < std::ssize(layout_.names); ++column) {
      if (comparable(layout_.names[column]) == wanted) found.push_back(column);
    }
    const Index number = parse_number<Index>(name).value_or(0);
    if (found.empty() && number >= 1 && number <= layout_.width) found.push_back(number - 1);
    return found;
  }

  /// Refuses a name that matches nothing, since the column that was meant would be read as data.
  [[nodiscard]] std::vector<Index> columns_for(std::string_view option, const std::string& name) const {
    std::vector<Index> found = columns_called(name);
    if (!found.empty()) return found;
    throw Error(fmt::format("{}: {} {} matches no column{}; give a column's name, or its number from 1",
                            file_, option, excerpt(name),
                            has_names() ? " of " + list_text(layout_.names) : ""));
  }

  void follow_options() {
    for (const std::string& name : options_.drop_columns) {
      if (!options_.further_inputs.empty() && columns_called(name).empty()) {
        note_unmatched_option(notes_, "--drop-column " + excerpt(name));
        continue;
      }
      for (const Index column : columns_for("--drop-column", name)) is_dropped_[column] = true;
    }
    if (!options_.last_column.empty()) {
      const Index last = columns_for("--last-column", options_.last_column).back();
      std::fill(is_dropped_.begin() + last + 1, is_dropped_.end(), true);
    }
    for (const std::string& name : options_.as_data) {
      for (const Index column : columns_called(name)) layout_.is_vouched[column] = true;
    }
    is_refused_by_user_ = is_dropped_;
    if (options_.label_column.empty()) return;
    if (!is_labelled())
      throw UsageError("--label-column and --no-row-labels contradict each other; give one");
    layout_.label_column = columns_for("--label-column", options_.label_column).front();
  }

  /// By default, R and pandas number the rows in a column without a name, ahead of a data frame's own labels.
  void pass_row_numbers() {
    if (options_.row_labels.has_value() || layout_.width < 3 || !has_names() || is_dropped_[0]) return;
    if (!layout_.names[0].empty() || !parse_number<Index>(first_[0])) return;
    const Index next = std::find(is_dropped_.begin() + 1, is_dropped_.end(), false) - is_dropped_.begin();
    const bool labels_follow =
        layout_.label_column > 0 || (next + 1 < layout_.width && names_labels(layout_.names[next]));
    if (!labels_follow && find_producer(std::span(layout_.names).subspan(1)) == nullptr) return;
    start_ = 1;
    is_refused_by_user_[0] = true;
    add_note(notes_, "row_number_columns", 1, "column", "of row numbers dropped");
  }

  void follow_producer() {
    const Producer* producer = find_producer(std::span(layout_.names).subspan(start_));
    if (producer == nullptr) return;
    if (!producer->refusal.empty() && options_.as_data.empty()) {
      throw Error(fmt::format("{} is {}: {}", file_, producer->name, producer->refusal));
    }
    if (!producer->refusal.empty()) return;
    layout_.producer = producer;
    if (producer->level != Level::none) layout_.level_column = start_;

    Index end = start_ + producer->header_size();
    Index label = start_ + producer->label;
    if (producer->label == Producer::by_place) {
      const bool has_names = end < layout_.width && (is_text(end) || names_labels(layout_.names[end]));
      label = has_names ? end : start_;
      layout_.labels_are_places = !has_names && !layout_.label_column && !is_refused_by_user_[label];
    }
    if (producer->extras == Extras::text_before) end = end_of_annotations(end);
    if (producer->extras == Extras::after_lineages) drop_after_lineages(end);
    for (Index column = start_; column < end; ++column) drop(column);
    if (!layout_.label_column && !is_refused_by_user_[label]) layout_.label_column = label;
  }

  /// They reach to the last column of text that only annotations come before, but for one such as BED's
  /// score.
  [[nodiscard]] Index end_of_annotations(Index end) const {
    for (Index column = end; column < layout_.width && column <= end + 1; ++column) {
      const std::string& name = layout_.names[column];
      const bool is_named = names_annotation(name) || names_labels(name) || name == "width";
      if (is_text(column) || (column == end && is_named)) end = column + 1;
    }
    return end;
  }

  /// QIIME writes its counts with a point. Without that or text, it is not sure that the rest is metadata.
  void drop_after_lineages(Index first) {
    const auto begin = layout_.names.begin();
    const Index end = std::find_if_not(begin + first, layout_.names.end(), names_taxon) - begin;
    if (end == first || !first_.fits(layout_.width) ||
        std::none_of(begin + first, begin + end, names_lineage) ||
        std::any_of(begin + end, layout_.names.end(), names_lineage)) {
      return;
    }
    bool is_sure = first_[first].ends_with(".0");
    for (Index column = end; column < layout_.width; ++column) is_sure = is_sure || is_text(column);
    for (Index column = end; is_sure && column < layout_.width; ++column) drop(column);
  }

  void follow_preamble(const Preamble& preamble) {
    if (preamble.is_geo && layout_.width > 2 && has_names() && !is_geo_sample(1) && is_geo_sample(2)) {
      // A full data set has the platform's annotations after its samples.
      for (Index column = layout_.width - 1; !is_geo_sample(column); --column) drop(column);
    }
    if (!preamble.sizes) return;
    const Index annotations = layout_.width - preamble.sizes->columns;
    if (annotations < 1 || annotations != preamble.sizes->annotation_columns + 1) {
      throw Error(fmt::format(
          "{}: line 2 promises {} samples, but the header has {}; fetch the file again, or give --skip-lines "
          "2 if "
          "it was changed on purpose",
          file_, preamble.sizes->columns, layout_.width - preamble.sizes->annotation_columns - 1));
    }
    for (Index column = 0; column < annotations; ++column) drop(column);
  }

  [[nodiscard]] bool is_geo_sample(Index column) const { return layout_.names[column].starts_with("GSM"); }

  /// QIIME ends its rows with a column of text.
  [[nodiscard]] bool ends_with_taxonomy() const {
    if (!has_names() || first_.size() < layout_.width) return false;
    const std::string key = key_of(layout_.names.back());
    return (key == "taxonomy" || key == "consensuslineage") &&
           !parse_number<double>(first_[layout_.width - 1]);
  }

  void choose_label() {
    const bool is_chosen = layout_.label_column.has_value();
    const Index label = layout_.label_column.value_or(std::ranges::find(is_refused_by_user_, false) -
                                                      is_refused_by_user_.begin());
    if (label == layout_.width) return;
    layout_.label_column = label;
    layout_.labels_sure =
        is_chosen || is_dropped_[label] || options_.row_labels.has_value() ||
        (has_names() && (layout_.names[label].empty() || names_labels(layout_.names[label])));
  }

  void list_values() {
    std::vector<std::string> dropped;
    std::vector<std::string> counters;
    bool follows_counter = false;
    for (Index column = start_, record = 0; column < layout_.width; ++column) {
      if (column == layout_.label_column) continue;
      if (is_dropped_[column]) {
        dropped.push_back(layout_.name_of(column));
        continue;
      }
      follows_counter = has_names() && !layout_.is_vouched[column] &&
                        is_counter(layout_.names[column], layout_.producer, follows_counter);
      if (follows_counter) {
        counters.push_back(layout_.names[column]);
      } else {
        layout_.value_columns.push_back(column);
        layout_.records.push_back(record);
      }
      layout_.record_count = ++record;
    }
    const bool is_shaped =
        std::ranges::count(is_dropped_, true) > std::ranges::count(is_refused_by_user_, true) + 1;
    if (layout_.producer != nullptr && is_shaped) {
      notes_.push_back({"layout", 1, fmt::format("read as {}", layout_.producer->name)});
    }
    add_note(notes_, "dropped_columns", std::ssize(dropped), "column", "dropped: " + list_text(dropped));
    add_note(notes_, "counter_columns", std::ssize(counters), "counter", "dropped: " + list_text(counters));
    choose_measure(file_, options_, layout_, notes_);
    if (!layout_.value_columns.empty()) return;
    const bool could_be_bare = is_labelled() && layout_.producer == nullptr;
    throw Error(fmt::format("{}: line {} leaves no column of values; {}", file_, layout_.width_line,
                            could_be_bare ? "check --delimiter, or give --no-row-labels"
                                          : "give a table that has a column for each sample"));
  }

  const std::string& file_;
  const CsvRow& first_;
  const InputOptions& options_;
  std::vector<InputNote>& notes_;
  TableLayout layout_;
  Index start_ = 0;  ///< The first column but that of row numbers.
  std::vector<bool> is_dropped_;
  std::vector<bool> is_refused_by_user_;  ///< Such a column cannot even give the labels.
};

}  // namespace

std::string TableLayout::name_of(Index column) const {
  return names.empty() || names[column].empty() ? std::to_string(column + 1) : names[column];
}

std::string TableLayout::option_for(std::string_view option, Index column) const {
  const bool is_named =
      !names.empty() && can_be_typed(names[column]) && std::ranges::count(names, names[column]) == 1;
  return is_named ? option_text(option, names[column]) : fmt::format("{} {}", option, column + 1);
}

TableLayout find_layout(const std::string& file, const std::optional<CsvRow>& header, const CsvRow& first,
                        const Preamble& preamble, const InputOptions& options,
                        std::vector<InputNote>& notes) {
  return LayoutFinder(file, first, options, notes).find(header, preamble);
}

}  // namespace komet::detail
