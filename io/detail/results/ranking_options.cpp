#include <algorithm>
#include <set>
#include <system_error>

#include <fmt/format.h>

#include <komet/io/detail/results/ranking_options.hpp>
#include <komet/io/detail/shell_word.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

namespace fs = std::filesystem;

/// `--normalize`, which is on by default, is the one option that its type does not spell.
struct Normalize {
  bool& is_on;
};

/// Filters on vectors are not among them, since depths go by all the vectors. But shares of a sample's cells
/// go by those that `--extract` and `--exclude` leave.
template <class Visit>
void for_each_option(RankingOptions& options, const Visit& visit) {
  InputOptions& reading = options.reading;
  Filters& filters = reading.filters;
  Normalize normalize{reading.normalize};
  visit("quantile", Reach::classes, options.quantile);
  visit("normalize", Reach::classes, normalize);
  visit("transpose", Reach::layout, reading.transpose);
  visit("delimiter", Reach::columns, reading.delimiter);
  visit("decimal-comma", Reach::columns, reading.decimal_comma);
  visit("skip-lines", Reach::columns, reading.skip_lines);
  visit("header", Reach::columns, reading.header);
  visit("row-labels", Reach::columns, reading.row_labels);
  visit("drop-column", Reach::columns, reading.drop_columns);
  visit("decimal-point", Reach::columns, reading.decimal_point);
  visit("drop-row", Reach::columns, reading.drop_rows);
  visit("label-column", Reach::columns, reading.label_column);
  visit("last-column", Reach::columns, reading.last_column);
  visit("as-data", Reach::columns, reading.as_data);
  visit("rank", Reach::columns, reading.rank);
  visit("measure", Reach::columns, reading.measure);
  visit("layer", Reach::columns, reading.layer);
  visit("feature-type", Reach::columns, reading.feature_type);
  visit("list-column", Reach::samples, reading.list_column);
  visit("keep", Reach::samples, filters.keep);
  visit("remove", Reach::samples, filters.remove);
  visit("mind", Reach::samples, filters.mind);
  visit("min-sample-prevalence", Reach::samples, filters.sample_prevalence);
  std::optional<double>& by_axis = reading.transpose ? filters.row_prevalence : filters.column_prevalence;
  visit(reading.transpose ? "min-row-prevalence" : "min-column-prevalence", Reach::samples, by_axis);
  if (!filters.mind && !filters.sample_prevalence && !by_axis) return;
  visit("extract", Reach::samples, filters.extract);
  visit("exclude", Reach::samples, filters.exclude);
}

using Texts = std::vector<std::string>;

Texts texts_of(bool flag) { return {flag ? "yes" : "no"}; }
Texts texts_of(Normalize normalize) { return {normalize.is_on ? "depth" : "none"}; }
Texts texts_of(const std::string& name) { return name.empty() ? Texts() : Texts{name}; }
Texts texts_of(const Texts& names) { return names; }
Texts texts_of(const fs::path& list) {
  return list.empty() ? Texts() : Texts{fs::absolute(list).lexically_normal()};
}
template <class Value>
Texts texts_of(const Value& value) {
  return {fmt::format("{}", value)};
}
template <class Value>
Texts texts_of(const std::optional<Value>& value) {
  return value ? texts_of(*value) : Texts();
}

/// These return whether the text is such a value.
bool take(const std::string& text, bool& flag) {
  flag = text == "yes";
  return flag || text == "no";
}
bool take(const std::string& text, Normalize normalize) {
  normalize.is_on = text == "depth";
  return normalize.is_on || text == "none";
}
bool take(const std::string& text, char& letter) {
  letter = text[0];
  return text.size() == 1;
}
bool take(const std::string& text, std::string& name) {
  name = text;
  return !name.empty();
}
bool take(const std::string& text, Texts& names) {
  if (std::ranges::count(names, text) == 0) names.push_back(text);
  return true;
}
/// A list that has moved with its project is looked for in the current folder. The samples' checksum guards
/// that.
bool take(const std::string& text, fs::path& list) {
  std::error_code unreadable;
  list = text;
  if (!fs::is_regular_file(list, unreadable) && fs::is_regular_file(list.filename(), unreadable))
    list = list.filename();
  return !text.empty();
}
template <class Number>
bool take(const std::string& text, Number& number) {
  const std::optional<Number> parsed = parse_number<Number>(text);
  number = parsed.value_or(0);
  return parsed.has_value();
}
template <class Value>
bool take(const std::string& text, std::optional<Value>& value) {
  return take(text, value.emplace());
}

}  // namespace

RunRanking options_set_in(RankingOptions options, Reach first) {
  std::map<std::string, Texts> usual;
  RankingOptions defaults;
  for_each_option(defaults,
                  [&](const char* name, Reach, const auto& value) { usual[name] = texts_of(value); });
  RunRanking ranking;
  for_each_option(options, [&](const char* name, Reach reach, const auto& value) {
    if (reach < first || texts_of(value) == usual[name]) return;
    for (const std::string& text : texts_of(value)) ranking.emplace(name, text);
  });
  return ranking;
}

RunRanking fill_in(const RunRanking& ranking, Reach last, RankingOptions& options) {
  const RunRanking own = options_set_in(options);
  RunRanking applied;
  for_each_option(options, [&](const std::string& name, Reach reach, auto& value) {
    constexpr bool adds_up = std::same_as<decltype(value), Texts&>;
    if (reach > last || (own.contains(name) && !adds_up)) return;
    for (auto [entry, end] = ranking.equal_range(name); entry != end; ++entry) {
      if (take(entry->second, value)) applied.insert(*entry);
    }
  });
  return applied;
}

std::string command_text(const RunRanking& options) {
  std::set<std::string> words{"delimiter"};
  RankingOptions any;
  for_each_option(any, [&]<class Value>(const char* name, Reach, const Value&) {
    if (std::same_as<Value, std::string> || std::same_as<Value, Texts>) words.insert(name);
  });

  std::string text;
  for (const auto& [name, value] : options) {
    const bool is_list = name == "keep" || name == "remove" || name == "extract" || name == "exclude";
    text += text.empty() ? "--" : " --";
    if (words.contains(name)) {
      text += name + " " + shell_word(value);
    } else if (value == "yes" || value == "no") {
      text += (value == "no" ? "no-" : "") + name;
    } else {
      text += name + " " + (is_list ? fs::path(value).filename().native() : value);
    }
  }
  return text;
}

}  // namespace komet::detail
