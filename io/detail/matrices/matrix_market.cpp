#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_reader.hpp>
#include <komet/io/detail/matrices/dense_matrix.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// A map of so many entries takes a sixth of what the matrix does.
constexpr Index cells_per_waiting_entry = 64;

struct Entry {
  Index row;
  Index column;
  std::complex<double> value;
};

class MatrixMarketReader {
 public:
  explicit MatrixMarketReader(const std::filesystem::path& path) : lines_(File::open_input(path)) {}

  DenseMatrix read(Index most_bytes) && {
    read_banner();
    if (!next_words()) refuse("the file ends before the matrix's size; copy it again");
    expect_words(has_places_ ? 3 : 2, has_places_ ? "the rows, columns and entries" : "the rows and columns");
    matrix_ = claimed_matrix(lines_.name(), count_in(0, 1), count_in(1, 1), field_ == "complex", most_bytes);
    has_places_ ? read_coordinates(count_in(2, 0)) : read_array();
    return std::move(matrix_);
  }

 private:
  [[noreturn]] void refuse(std::string_view complaint) const {
    throw Error(
        fmt::format("{}, line {}: {}", lines_.name(), std::max<Index>(lines_.line_number(), 1), complaint));
  }

  void split(std::string_view line) {
    words_.clear();
    for (line = trim(line); !line.empty() && words_.size() < 8;
         line = trim(line.substr(words_.back().size()))) {
      words_.push_back(line.substr(0, std::ranges::find_if(line, is_blank) - line.begin()));
    }
  }

  /// Passes over comments and blank lines.
  bool next_words() {
    while (const auto line = lines_.next()) {
      split(*line);
      if (!words_.empty() && !words_[0].starts_with('%')) return true;
    }
    return false;
  }

  void expect_words(std::size_t count, std::string_view what) const {
    if (words_.size() != count)
      refuse(fmt::format("expected {}, with blanks between; correct the line or the banner", what));
  }

  std::string choice_in(std::size_t word, std::initializer_list<std::string_view> known) const {
    std::string found = to_lower(words_[word]);
    if (std::ranges::find(known, found) == known.end()) {
      refuse(fmt::format("{} must be one of {}", excerpt(words_[word]),
                         fmt::join(known.begin(), known.end(), ", ")));
    }
    return found;
  }

  void read_banner() {
    std::optional<std::string_view> line;
    while (words_.empty() && (line = lines_.next())) split(without_byte_order_mark(*line));
    if (words_.size() != 5 || !to_lower(words_[0]).ends_with("%matrixmarket")) {
      refuse(
          "expected a banner such as '%%MatrixMarket matrix coordinate real symmetric'; write the matrix "
          "with scipy.io.mmwrite, or with numpy.save as .npy");
    }
    choice_in(1, {"matrix"});
    has_places_ = choice_in(2, {"coordinate", "array"}) == "coordinate";
    field_ = has_places_
                 ? choice_in(3, {"real", "double", "integer", "unsigned-integer", "complex", "pattern"})
                 : choice_in(3, {"real", "double", "integer", "unsigned-integer", "complex"});
    symmetry_ = choice_in(4, {"general", "symmetric", "hermitian", "skew-symmetric"});
  }

  [[nodiscard]] Index count_in(std::size_t word, Index least,
                               Index most = std::numeric_limits<Index>::max()) const {
    const std::optional<Index> count = parse_number<Index>(words_[word]);
    if (!count || *count < least) {
      refuse(fmt::format("{} must be a whole number of at least {}", excerpt(words_[word]), least));
    }
    if (*count > most)
      refuse(fmt::format("{} is beyond the matrix's order, {}; correct one of them", *count, most));
    return *count;
  }

  [[nodiscard]] double number_in(std::size_t word) const {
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

  void next_entry() {
    if (!next_words())
      refuse("the file ends before all the entries that its size line promises; copy it again");
    const std::size_t numbers = field_ == "pattern" ? 0 : matrix_.is_complex ? 2 : 1;
    const std::size_t count = numbers + (has_places_ ? 2 : 0);
    if (words_.size() != count)
      expect_words(count, fmt::format("{} numbers for an entry of this kind", count));
  }

  void expect_end() {
    if (next_words()) refuse("there are more entries than the size line says; correct that line");
  }

  [[nodiscard]] std::complex<double> value() const {
    const std::size_t first = has_places_ ? 2 : 0;
    return {field_ == "pattern" ? 1 : number_in(first), matrix_.is_complex ? number_in(first + 1) : 0};
  }

  void put(const Entry& entry) {
    if (symmetry_ != "general") {
      matrix_.set(entry.column, entry.row,
                  symmetry_ == "hermitian"   ? std::conj(entry.value)
                  : symmetry_ == "symmetric" ? entry.value
                                             : -entry.value);
    }
    matrix_.set(entry.row, entry.column, entry.value);
  }

  /// Entries wait in a map until they are too many for that, or the file has proved whole. So the size line
  /// alone takes no memory.
  void read_coordinates(Index entries) {
    const Index order = matrix_.rows;
    std::map<Index, Entry> waiting;
    std::vector<bool> given;
    const auto make_matrix = [&] {
      matrix_.parts.resize(matrix_.place(0, order));
      given.resize(order * order);
      for (const auto& [place, entry] : std::exchange(waiting, {})) {
        given[place] = true;
        put(entry);
      }
    };

    for (Index number = 0; number < entries; ++number) {
      next_entry();
      const Entry entry{count_in(0, 1, order) - 1, count_in(1, 1, order) - 1, value()};
      const Index place = symmetry_ == "general" || entry.row > entry.column
                              ? entry.column * order + entry.row
                              : entry.row * order + entry.column;
      // Some programs add up repeated entries, and others keep the last.
      if (given.empty() ? !waiting.emplace(place, entry).second : given[place]) {
        refuse(fmt::format("row {}, column {} is given again{}; give each entry once", entry.row + 1,
                           entry.column + 1, symmetry_ == "general" ? "" : ", or as its mirror image"));
      }
      if (!given.empty()) {
        given[place] = true;
        put(entry);
      } else if (std::ssize(waiting) > order * order / cells_per_waiting_entry) {
        make_matrix();
      }
    }
    expect_end();
    if (given.empty()) make_matrix();
  }

  [[nodiscard]] Index first_stored_row(Index column) const {
    return symmetry_ == "general" ? 0 : symmetry_ == "skew-symmetric" ? column + 1 : column;
  }

  /// The matrix grows by a column as the file bears out its size line, and is mirrored last.
  void read_array() {
    const Index order = matrix_.rows;
    matrix_.parts.reserve(matrix_.place(0, order));
    for (Index column = 0; column < order; ++column) {
      matrix_.parts.resize(matrix_.place(0, column + 1));
      for (Index row = first_stored_row(column); row < order; ++row) {
        next_entry();
        matrix_.set(row, column, value());
      }
    }
    expect_end();
    for (Index column = 0; column < order && symmetry_ != "general"; ++column) {
      for (Index row = first_stored_row(column); row < order; ++row) put({row, column, matrix_(row, column)});
    }
  }

  LineReader lines_;
  std::vector<std::string_view> words_;
  bool has_places_ = false;
  std::string field_;
  std::string symmetry_;
  DenseMatrix matrix_;
};

}  // namespace

DenseMatrix read_matrix_market(const std::filesystem::path& path, Index most_bytes) {
  return MatrixMarketReader(path).read(most_bytes);
}

}  // namespace komet::detail
