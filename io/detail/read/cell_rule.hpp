#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>

namespace komet::detail {

/// What a metric takes the cells of a table or array for.
enum class Meaning : std::uint8_t { rank, abundance, allele_count };

/// Which cells a metric can use. A missing cell is NaN.
struct CellRule {
  Meaning meaning = Meaning::rank;
  bool na_as_zero = false;
  double largest = std::numeric_limits<double>::max();  ///< Of the finite cells, in size.
  double least = 0;           ///< In size, of the cells that keep all their digits when they are stored.
  bool keeps_samples = true;  ///< No filter will drop any.

  /// Adding zero turns -0 into 0, so that equal cells have equal bits.
  [[nodiscard]] double normalize(double cell) const {
    return na_as_zero && std::isnan(cell) ? 0 : cell + 0.0;
  }

  /// All of these take a normalized cell.
  [[nodiscard]] bool underflows(double cell) const { return cell != 0 && std::abs(cell) < least; }

  /// Ranks would change by any cell that underflows, and so might a sum of which a filter leaves a part.
  [[nodiscard]] bool bears_underflow() const { return meaning == Meaning::abundance && keeps_samples; }

  /// If it does, it loses nothing by such cells in a vector of this sum.
  [[nodiscard]] bool hides_underflow(double sum) const {
    return sum >= least / std::numeric_limits<float>::epsilon();
  }

  [[nodiscard]] bool admits(double cell) const {
    if (meaning == Meaning::abundance) return cell >= 0 && cell <= largest;
    if (meaning == Meaning::rank) return std::abs(cell) <= largest || !std::isfinite(cell);
    return std::isnan(cell) || cell == 0 || cell == 1 || cell == 2;
  }

  /// The end of a sentence that starts with a cell that is not admitted.
  [[nodiscard]] std::string_view objection(double cell) const {
    if (meaning == Meaning::allele_count) {
      return "is not a genotype (0, 1, 2 or NA), which CCC needs; for other numbers use komet duo or komet "
             "ps";
    }
    if (std::isnan(cell)) {
      return "is a missing value, which PS cannot use; give --na-as-zero to count it as 0, or use komet duo";
    }
    if (cell < 0 && meaning == Meaning::abundance) {
      return "is negative, and PS needs non-negative values (log or VST data are the usual cause); "
             "use the untransformed values, or komet duo";
    }
    if (std::isinf(cell)) return "is infinite, and PS needs finite values; correct it, or use komet duo";
    if (underflows(cell)) return "is too small for single precision; give --precision double";
    return "is too large for single precision; give --precision double";
  }
};

}  // namespace komet::detail
