#include <map>
#include <utility>

#include <fmt/format.h>

#include <komet/io/detail/matrices/dense_matrix.hpp>
#include <komet/io/detail/read/matrix_market_lines.hpp>

namespace komet::detail {
namespace {

/// A map of so many entries takes a sixth of what the matrix does.
constexpr Index cells_per_waiting_entry = 64;

class MatrixMarketReader {
 public:
  explicit MatrixMarketReader(const std::filesystem::path& path)
      : lines_(LineReader(File::open_input(path))) {}

  DenseMatrix read(Index most_bytes) && {
    matrix_ = claimed_matrix(lines_.name(), lines_.rows(), lines_.columns(), lines_.is_complex(), most_bytes);
    lines_.has_places() ? read_coordinates() : read_array();
    return std::move(matrix_);
  }

 private:
  [[nodiscard]] bool is_general() const { return lines_.symmetry() == Symmetry::general; }

  void put(const MarketEntry& entry) {
    if (!is_general()) matrix_.set(entry.column, entry.row, lines_.mirrored(entry.value));
    matrix_.set(entry.row, entry.column, entry.value);
  }

  /// Entries wait in a map until they are too many for that, or the file has proved whole. So the size line
  /// alone takes no memory.
  void read_coordinates() {
    const Index order = matrix_.rows;
    std::map<Index, MarketEntry> waiting;
    std::vector<bool> given;
    const auto make_matrix = [&] {
      matrix_.parts.resize(matrix_.place(0, order));
      given.resize(order * order);
      for (const auto& [place, entry] : std::exchange(waiting, {})) {
        given[place] = true;
        put(entry);
      }
    };

    for (Index number = 0; number < lines_.entry_count(); ++number) {
      const MarketEntry entry = lines_.next_entry();
      const Index place = is_general() || entry.row > entry.column ? entry.column * order + entry.row
                                                                   : entry.row * order + entry.column;
      // Some programs add up repeated entries, and others keep the last.
      if (given.empty() ? !waiting.emplace(place, entry).second : given[place]) {
        lines_.refuse(fmt::format("row {}, column {} is given again{}; give each entry once", entry.row + 1,
                                  entry.column + 1, is_general() ? "" : ", or as its mirror image"));
      }
      if (!given.empty()) {
        given[place] = true;
        put(entry);
      } else if (std::ssize(waiting) > order * order / cells_per_waiting_entry) {
        make_matrix();
      }
    }
    lines_.expect_end();
    if (given.empty()) make_matrix();
  }

  /// The matrix grows by a column as the file bears out its size line, and is mirrored last.
  void read_array() {
    const Index order = matrix_.rows;
    matrix_.parts.reserve(matrix_.place(0, order));
    for (Index column = 0; column < order; ++column) {
      matrix_.parts.resize(matrix_.place(0, column + 1));
      for (Index row = lines_.first_stored_row(column); row < order; ++row)
        matrix_.set(row, column, lines_.next_value());
    }
    lines_.expect_end();
    for (Index column = 0; column < order && !is_general(); ++column) {
      for (Index row = lines_.first_stored_row(column); row < order; ++row)
        put({row, column, matrix_(row, column)});
    }
  }

  MatrixMarketLines lines_;
  DenseMatrix matrix_;
};

}  // namespace

DenseMatrix read_matrix_market(const std::filesystem::path& path, Index most_bytes) {
  return MatrixMarketReader(path).read(most_bytes);
}

}  // namespace komet::detail
