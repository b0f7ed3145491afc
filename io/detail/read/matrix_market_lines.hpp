#pragma once

#include <complex>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include <komet/io/detail/files/line_reader.hpp>

namespace komet::detail {

enum class Symmetry : std::uint8_t { general, symmetric, hermitian, skew };

struct MarketEntry {
  Index row;  ///< From 0.
  Index column;
  std::complex<double> value;
};

/// The entries of a file in NIST's Matrix Market format, plain or gzipped, as they are written.
class MatrixMarketLines {
 public:
  /// Reads up to the size line.
  explicit MatrixMarketLines(LineReader lines);

  [[nodiscard]] const std::string& name() const { return lines_.name(); }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  [[nodiscard]] bool is_complex() const { return numbers_ == 2; }
  [[nodiscard]] Symmetry symmetry() const { return symmetry_; }

  /// Whether it has the coordinate form, and not that of an array.
  [[nodiscard]] bool has_places() const { return has_places_; }

  // The coordinate form.
  [[nodiscard]] Index entry_count() const { return entries_; }
  MarketEntry next_entry();

  /// Many of the next entries, which all threads parse. Once there are none, go on with `next_entry`, which
  /// is to find any fault.
  std::vector<std::vector<MarketEntry>> next_entries();

  // The array form has one column after another.
  [[nodiscard]] Index first_stored_row(Index column) const {
    return symmetry_ == Symmetry::general ? 0 : symmetry_ == Symmetry::skew ? column + 1 : column;
  }
  std::complex<double> next_value();

  /// What an entry implies across the diagonal, unless the matrix is general.
  [[nodiscard]] std::complex<double> mirrored(std::complex<double> value) const {
    return symmetry_ == Symmetry::hermitian ? std::conj(value) : symmetry_ == Symmetry::skew ? -value : value;
  }

  void expect_end();

  /// Names the line last read.
  [[noreturn]] void refuse(std::string_view complaint) const;

 private:
  /// For a `piece` of the lines of `whole`.
  MatrixMarketLines(const MatrixMarketLines& whole, LineReader piece);

  [[nodiscard]] MarketEntry entry_with(std::complex<double> value) const;
  [[nodiscard]] std::complex<double> value_in_words() const;
  void read_banner();
  void split(std::string_view line);
  bool next_words();
  void expect_words(std::size_t count, std::string_view what) const;
  std::string choice_in(std::size_t word, std::initializer_list<std::string_view> known) const;
  [[nodiscard]] Index count_in(std::size_t word, Index least,
                               Index most = std::numeric_limits<Index>::max()) const;
  [[nodiscard]] double number_in(std::size_t word) const;

  LineReader lines_;
  std::vector<std::string_view> words_;
  bool has_places_ = false;
  std::size_t numbers_ = 1;  ///< In a value.
  Symmetry symmetry_ = Symmetry::general;
  Index rows_ = 0;
  Index columns_ = 0;
  Index entries_ = 0;
  Index size_line_ = 0;
};

}  // namespace komet::detail
