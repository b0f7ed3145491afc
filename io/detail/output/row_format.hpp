#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <komet/core/labels.hpp>
#include <komet/core/metric_list.hpp>
#include <komet/core/record.hpp>

namespace komet::detail {

/// Which columns follow the labels, and the precision of the values.
enum class RowKind : std::uint8_t {
  alleles,       ///< Alleles as the input spells them (0 and 1 if it does not), a float and `n`.
  low_high,      ///< `low` or `high`, a float and `n`.
  single_value,  ///< A float.
  double_value,  ///< A double.
  correlation,   ///< A float, `r`, `p` and `n`.
  interaction,   ///< A float, `df`, `p` and `n`.
};

constexpr RowKind row_kind_of(const MetricInfo& metric, bool double_precision) {
  if (metric.statistic == Statistic::correlation) return RowKind::correlation;
  if (metric.statistic == Statistic::interaction) return RowKind::interaction;
  if (!metric.has_cells) return double_precision ? RowKind::double_value : RowKind::single_value;
  return metric.vectors == VectorKind::ranks ? RowKind::low_high : RowKind::alleles;
}

constexpr bool has_allele_columns(RowKind kind) {
  return kind == RowKind::alleles || kind == RowKind::low_high;
}

constexpr bool has_p_column(RowKind kind) {
  return kind == RowKind::correlation || kind == RowKind::interaction;
}

/// What `--fdr` adds at the end of a row. Its number is that of the columns.
enum class RateColumns : std::uint8_t { none, q, score_and_q };

std::vector<std::string> result_columns(const Labels& labels, RowKind kind, int way, RateColumns rates);

/// Records as tab-separated text. A vector's labels are formatted once, and then only copied.
class RowFormat {
 public:
  /// A correlation's `p` depends on how many `covariates` it is adjusted for.
  RowFormat(const Labels& labels, RowKind kind, int way = 2, RateColumns rates = RateColumns::none,
            Index covariates = 0);

  [[nodiscard]] const std::string& header() const { return header_; }

  /// The rows lie in `buffer`, which grows as needed and is meant to be used again.
  std::string_view format(std::span<const Record> records, std::string& buffer) const;

  /// No row has fewer bytes.
  [[nodiscard]] Index shortest_row() const { return shortest_row_; }

  /// Nor more.
  [[nodiscard]] Index longest_row() const { return longest_row_; }

  /// The bytes of a row's IDs, places and alleles, which alone can make it long.
  [[nodiscard]] Index label_bytes(const Record& record) const;

  /// About how many bytes a row has.
  [[nodiscard]] double usual_row() const { return usual_row_; }

 private:
  /// Pieces of a row, each with its closing tab, stored end to end.
  struct Cells {
    std::string text;
    std::vector<std::size_t> offsets{0};
    Index shortest = 0;
    Index longest = 0;

    void add(std::string_view cell);
    /// Makes them all, as `cell_at(number)`, on all threads.
    template <class CellAt>
    void fill(Index count, const CellAt& cell_at);
    char* copy(Index number, char* out) const;
  };

  [[nodiscard]] bool has_alleles() const { return has_allele_columns(kind_); }
  [[nodiscard]] bool has_p() const { return has_p_column(kind_); }
  char* write_test(const Record& record, char* out) const;
  char* write_row(const Record& record, char* out) const;

  RowKind kind_;
  int way_;
  RateColumns rates_;
  Index covariates_;
  std::string header_;
  Cells numbers_;
  Cells ids_;
  Cells places_;
  Cells alleles_;            ///< Two a vector, or two in all.
  Index allele_stride_ = 0;  ///< 2 or 0, to match.
  Index shortest_row_ = 0;
  Index longest_row_ = 0;
  double usual_row_ = 0;
};

}  // namespace komet::detail
