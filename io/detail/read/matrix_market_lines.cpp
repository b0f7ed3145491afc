#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_pieces.hpp>
#include <komet/io/detail/read/matrix_market_lines.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {

MatrixMarketLines::MatrixMarketLines(LineReader lines) : lines_(std::move(lines)) {
  read_banner();
  if (!next_words()) refuse("the file ends before the matrix's size; copy it again");
  expect_words(has_places_ ? 3 : 2, has_places_ ? "the rows, columns and entries" : "the rows and columns");
  rows_ = count_in(0, 1);
  columns_ = count_in(1, 1);
  if (has_places_) entries_ = count_in(2, 0);
  size_line_ = lines_.line_number();
}

MatrixMarketLines::MatrixMarketLines(const MatrixMarketLines& whole, LineReader piece)
    : lines_(std::move(piece)),
      has_places_(whole.has_places_),
      numbers_(whole.numbers_),
      rows_(whole.rows_),
      columns_(whole.columns_) {}

MarketEntry MatrixMarketLines::next_entry() { return entry_with(next_value()); }

std::vector<std::vector<MarketEntry>> MatrixMarketLines::next_entries() {
  using Entries = std::vector<MarketEntry>;
  return parse_ahead<Entries>(lines_, [&](LineReader text) -> std::optional<Entries> {
    MatrixMarketLines piece(*this, std::move(text));
    Entries entries;
    while (piece.next_words()) entries.push_back(piece.entry_with(piece.value_in_words()));
    const bool may_be_too_many = piece.lines_.line_number() - size_line_ > entries_;
    if (may_be_too_many) return std::nullopt;
    return entries;
  });
}

MarketEntry MatrixMarketLines::entry_with(std::complex<double> value) const {
  return {count_in(0, 1, rows_) - 1, count_in(1, 1, columns_) - 1, value};
}

std::complex<double> MatrixMarketLines::next_value() {
  if (!next_words())
    refuse("the file ends before all the entries that its size line promises; copy it again");
  return value_in_words();
}

std::complex<double> MatrixMarketLines::value_in_words() const {
  const std::size_t first = has_places_ ? 2 : 0;
  const std::size_t count = first + numbers_;
  if (words_.size() != count) expect_words(count, fmt::format("{} numbers for an entry of this kind", count));
  return {numbers_ == 0 ? 1 : number_in(first), is_complex() ? number_in(first + 1) : 0};
}

void MatrixMarketLines::expect_end() {
  if (next_words()) refuse("there are more entries than the size line says; correct that line");
}

void MatrixMarketLines::refuse(std::string_view complaint) const {
  throw Error(
      fmt::format("{}, line {}: {}", lines_.name(), std::max<Index>(lines_.line_number(), 1), complaint));
}

void MatrixMarketLines::read_banner() {
  std::optional<std::string_view> line;
  while (words_.empty() && (line = lines_.next())) split(without_byte_order_mark(*line));
  if (words_.size() != 5 || !to_lower(words_[0]).ends_with("%matrixmarket")) {
    refuse(
        "expected a banner such as '%%MatrixMarket matrix coordinate real symmetric'; write the matrix "
        "with scipy.io.mmwrite, or with numpy.save as .npy");
  }
  choice_in(1, {"matrix"});
  has_places_ = choice_in(2, {"coordinate", "array"}) == "coordinate";
  const std::string field =
      has_places_ ? choice_in(3, {"real", "double", "integer", "unsigned-integer", "complex", "pattern"})
                  : choice_in(3, {"real", "double", "integer", "unsigned-integer", "complex"});
  numbers_ = field == "pattern" ? 0 : field == "complex" ? 2 : 1;
  const std::string symmetry = choice_in(4, {"general", "symmetric", "hermitian", "skew-symmetric"});
  symmetry_ = symmetry == "general"     ? Symmetry::general
              : symmetry == "symmetric" ? Symmetry::symmetric
              : symmetry == "hermitian" ? Symmetry::hermitian
                                        : Symmetry::skew;
}

void MatrixMarketLines::split(std::string_view line) {
  words_.clear();
  for (line = trim(line); !line.empty() && words_.size() < 8;
       line = trim(line.substr(words_.back().size()))) {
    words_.push_back(line.substr(0, std::ranges::find_if(line, is_blank) - line.begin()));
  }
}

/// Passes over comments and blank lines.
bool MatrixMarketLines::next_words() {
  while (const auto line = lines_.next()) {
    split(*line);
    if (!words_.empty() && !words_[0].starts_with('%')) return true;
  }
  return false;
}

void MatrixMarketLines::expect_words(std::size_t count, std::string_view what) const {
  if (words_.size() != count)
    refuse(fmt::format("expected {}, with blanks between; correct the line or the banner", what));
}

std::string MatrixMarketLines::choice_in(std::size_t word,
                                         std::initializer_list<std::string_view> known) const {
  std::string found = to_lower(words_[word]);
  if (std::ranges::find(known, found) == known.end()) {
    refuse(fmt::format("{} must be one of {}", excerpt(words_[word]),
                       fmt::join(known.begin(), known.end(), ", ")));
  }
  return found;
}

Index MatrixMarketLines::count_in(std::size_t word, Index least, Index most) const {
  const std::optional<Index> count = parse_number<Index>(words_[word]);
  if (!count || *count < least) {
    refuse(fmt::format("{} must be a whole number of at least {}", excerpt(words_[word]), least));
  }
  if (*count > most)
    refuse(fmt::format("{} is beyond the matrix's {}, {}; correct one of them", *count,
                       rows_ == columns_ ? "order"
                       : word == 0       ? "rows"
                                         : "columns",
                       most));
  return *count;
}

double MatrixMarketLines::number_in(std::size_t word) const {
  if (const auto plain = parse_number<double>(words_[word])) return *plain;
  // Fortran writes a double's exponent with a D, and one of three digits with no letter.
  std::string spelling = to_lower(words_[word]);
  std::ranges::replace(spelling, 'd', 'e');
  const std::size_t sign = spelling.find_first_of("+-", 1);
  if (sign != std::string::npos && sign + 4 == spelling.size() && spelling[sign - 1] != 'e')
    spelling.insert(sign, 1, 'e');
  // Unlike from_chars, this takes a plus sign, and gives 0 for what is too small.
  char* end = nullptr;
  const double number = std::strtod(spelling.c_str(), &end);
  if (end != spelling.c_str() + spelling.size()) {
    refuse(fmt::format("{} is not a finite number; write it like -1.5e3", excerpt(words_[word])));
  }
  return number;
}

}  // namespace komet::detail
