#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>

#include <komet/core/index.hpp>
#include <komet/io/detail/names/group_column.hpp>
#include <komet/io/detail/read/table_cell.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

constexpr double plink_unknown = -9;

/// How often each number occurs.
using Levels = std::map<double, Index>;

std::optional<double> number_in(std::string_view cell) {
  const std::optional<double> number = parse_cell(cell, cell.find(',') != std::string_view::npos);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

bool says_no_group(std::string_view cell) {
  // "None" is a treatment like any other.
  return std::isnan(parse_cell(cell, false).value_or(0)) && to_lower(cell) != "none";
}

/// Whether one of the title's runs of letters is among `words`.
bool has_word(std::string_view title, std::initializer_list<std::string_view> words) {
  std::string word;
  for (const char letter : to_lower(title) + ' ') {
    if (letter >= 'a' && letter <= 'z') {
      word += letter;
      continue;
    }
    if (std::ranges::count(words, word) > 0) return true;
    word.clear();
  }
  return false;
}

bool are_measurements(std::string_view title, const Levels& levels, Index cells) {
  const Index count = std::ssize(levels);
  if (count <= 2) return false;
  if (count == cells) return true;
  const bool are_whole =
      std::ranges::all_of(levels, [](const auto& level) { return level.first == std::trunc(level.first); });
  if (are_whole && has_word(title, {"batch", "block",  "cage",   "center",     "centre", "chip", "cluster",
                                    "code",  "cohort", "family", "fid",        "group",  "id",   "lane",
                                    "pair",  "plate",  "pop",    "population", "run",    "site"})) {
    return false;
  }
  // Children's ages look just like batches.
  if (count > 5 && has_word(title, {"age", "bmi", "height", "pc", "weight"})) return true;
  // Doses and time points.
  if (count <= 10 && cells >= 2 * count) return false;
  constexpr Index most_codes = 64;
  const double least = levels.begin()->first;
  const double greatest = levels.rbegin()->first;
  const bool count_up = least >= 0 && least <= 3 && greatest <= 2 * static_cast<double>(count);
  return !are_whole || !count_up || count > most_codes;
}

}  // namespace

GroupColumn::GroupColumn(std::string_view title, const std::vector<std::string_view>& cells, SheetKind kind) {
  Levels levels;
  Index numbers = 0;
  Index words = 0;
  bool has_unknown = false;
  for (const std::string_view cell : cells) {
    const std::optional<double> number = number_in(cell);
    if (number == plink_unknown) {
      has_unknown = true;
    } else if (number) {
      ++levels[*number];
      ++numbers;
    } else if (!says_no_group(cell)) {
      ++words;
    }
  }
  // A measurement may have a few words among it: "refused", ">89".
  is_continuous_ = numbers > 2 * words && are_measurements(title, levels, numbers);

  const auto count = [&](double level) { return levels.contains(level) ? levels.at(level) : 0; };
  const bool fits_plink = count(0) + count(1) + count(2) == numbers && numbers > words;
  if (kind != SheetKind::plain) {
    // Among other numbers, PLINK too reads a phenotype of 0 as a value, and with its `--1` as a control.
    const bool is_zero_or_one = count(1) > 0 && count(2) == 0;
    zero_is_unknown_ = kind == SheetKind::plink_pedigree || (fits_plink && !is_zero_or_one);
  } else if (fits_plink && count(0) > 0 && count(2) > 0) {
    // Unknowns are few, unlike a third group.
    zero_is_unknown_ =
        has_unknown || 2 * count(0) < std::min(count(1), count(2)) ||
        has_word(title, {"aff", "affected", "affection", "case", "pheno", "phenotype", "sex", "status"});
    keeps_doubtful_zero_ = !zero_is_unknown_;
  }
}

bool GroupColumn::is_unknown_code(std::string_view cell) const {
  const std::optional<double> number = number_in(cell);
  return number == plink_unknown || (zero_is_unknown_ && number == 0);
}

bool GroupColumn::names_group(std::string_view cell) const {
  return !says_no_group(cell) && !is_unknown_code(cell);
}

}  // namespace komet::detail
