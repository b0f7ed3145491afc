#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/table/annotations.hpp>
#include <komet/io/detail/table/words.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

constexpr Index most_rows = 1000;
constexpr Index side = 4;

/// The first cells of a column.
struct Column {
  std::vector<double> cells;

  [[nodiscard]] double sum() const { return std::abs(std::accumulate(cells.begin(), cells.end(), 0.0)); }
  [[nodiscard]] double least() const { return std::ranges::min(cells); }
  [[nodiscard]] double most() const { return std::ranges::max(cells); }
  [[nodiscard]] Index fractions() const {
    return std::ranges::count_if(cells, [](double cell) { return cell > std::floor(cell); });
  }
  [[nodiscard]] bool is_whole() const {
    return std::ranges::all_of(cells, [](double cell) { return cell == std::floor(cell); });
  }
  [[nodiscard]] bool is_fractional() const {
    return 2 * fractions() > std::ssize(cells) - std::ranges::count(cells, 0);
  }
  [[nodiscard]] bool rises() const {
    return std::ranges::adjacent_find(cells, std::not_fn(std::less())) == cells.end();
  }
  [[nodiscard]] bool holds_years() const { return is_whole() && least() >= 1900 && most() <= 2100; }
};

class Annotations {
 public:
  explicit Annotations(const Table& table)
      : table_(table),
        count_(table.cells.count(Axis::columns)),
        rows_(std::min(table.cells.count(Axis::rows), most_rows)) {
    for (Index place = 0; place < std::min(side, count_); ++place) {
      for (const Index column : {place, count_ - 1 - place, count_ / 2})
        if (!sides_.contains(column)) sides_[column] = {table.cells.at(column, Axis::rows, {0, rows_})};
    }
    std::vector<Index> by_sum;
    by_sum.reserve(sides_.size());
    for (const auto& entry : sides_) by_sum.push_back(entry.first);
    std::ranges::stable_sort(by_sum, {}, [&](Index column) { return std::fmax(sides_.at(column).sum(), 0); });
    usual_ = &sides_.at(by_sum[(by_sum.size() - 1) / 2]);
    are_numbered_ = std::ranges::count_if(by_sum, [&](Index column) { return has_digit(name(column)); }) >= 2;
  }

  void check() {
    for (const auto& [column, own] : sides_) {
      if (column < side && is_interval(column)) {
        suspect(column, "holds starts, as the next column holds ends");
        suspect(column + 1, "holds ends");
      }
      if (const std::string_view cause = has_plain_name(column) ? oddity_of(column, own) : ""; !cause.empty())
        suspect(column, cause);
    }
    check_after_lineages();
    check_alternating();
    if (found_.empty()) return;
    throw Error(fmt::format("{}: {} {}; {}", table_.file, table_.describe(Axis::columns, first_), cause_,
                            table_.way_out(Axis::columns, std::vector(found_.begin(), found_.end()))));
  }

 private:
  [[nodiscard]] std::string_view name(Index column) const { return table_.name(Axis::columns, column); }

  /// Samples are mostly numbered or lettered, as in `s1`, and annotations are not.
  [[nodiscard]] bool has_plain_name(Index column) const {
    return !table_.layout.names.empty() && name(column).size() != 1 && !has_digit(name(column));
  }

  /// A pattern may be chance, or made by hand. It takes fewer rows to believe where the name stands out too.
  [[nodiscard]] bool has_rows(Index if_numbered, Index otherwise) const {
    return rows_ >= (are_numbered_ ? if_numbered : otherwise);
  }

  void suspect(Index column, std::string_view cause) {
    if (table_.is_vouched(Axis::columns, column)) return;
    if (found_.empty()) {
      first_ = column;
      cause_ = cause;
    }
    found_.insert(column);
  }

  /// Each end lies past its start. Unless the labels are chromosomes, both also dwarf the values.
  [[nodiscard]] bool is_interval(Index column) const {
    if (rows_ < 3 || column + 2 >= count_ || !sides_.contains(column + 1) || has_digit(name(column)))
      return false;
    const Column& starts = sides_.at(column);
    const Column& ends = sides_.at(column + 1);
    if (!starts.is_whole() || !ends.is_whole() || !std::ranges::equal(starts.cells, ends.cells, std::less()))
      return false;
    if (table_.layout.names.empty() && column == 0 && table_.name(Axis::rows, 0).starts_with("chr"))
      return true;
    return (has_plain_name(column) || rows_ > 6) && ends.sum() < 2 * starts.sum() &&
           starts.sum() > 20 * usual_->sum();
  }

  /// Whether half of the columns that were looked at pass, not counting this one.
  template <class Test>
  [[nodiscard]] bool others_mostly(Index column, const Test& test) const {
    const Index passing = std::ranges::count_if(
        sides_, [&](const auto& other) { return other.first != column && test(other.second); });
    return passing >= 2 && 2 * passing >= std::ssize(sides_);
  }

  /// The end of a sentence that starts with the column, or nothing if it could hold values.
  [[nodiscard]] std::string_view oddity_of(Index column, const Column& own) const {
    if (count_ < 3) return "";
    const auto is_count = [&](const auto& other) {
      return other.first == column || (other.second.is_whole() && other.second.most() > 1);
    };
    if (own.is_fractional() && count_ > 3 && has_rows(4, 8) && std::ranges::all_of(sides_, is_count))
      return "holds fractions beside counts, as a pH does";
    if (!own.is_whole()) return "";
    if (has_rows(2, 3) && own.holds_years() && (usual_->least() < 1500 || usual_->most() > 2500))
      return "holds years";
    const bool counts_rows =
        own.rises() && own.least() <= 1 && own.most() - own.least() == static_cast<double>(rows_ - 1);
    if (column < side && has_rows(5, 8) && counts_rows && !usual_->rises()) return "counts the rows";
    // A control is 100 percent of itself.
    const bool is_level = own.least() == own.most() && own.least() >= 10 && own.least() != 100;
    if (has_rows(4, 8) && is_level && usual_->least() < usual_->most())
      return "has the same number in every row, as a depth may";

    // However deep a sample is, some of its counts are small.
    if (own.least() < 50 || own.least() == own.most()) return "";
    if (has_rows(4, 8) && others_mostly(column, [](const Column& other) { return other.is_fractional(); }))
      return "holds large whole numbers among fractions, as lengths do";
    const auto is_dwarfed = [&](const Column& other) {
      return 10 * other.least() < own.least() && 5 * other.sum() < own.sum();
    };
    return has_rows(6, 20) && others_mostly(column, is_dwarfed)
               ? "holds only large numbers, as lengths and positions do"
               : "";
  }

  void check_after_lineages() {
    Index end = 0;
    while (end < count_ && names_taxon(name(end))) ++end;
    const auto is_lineage = [&](Index column) { return names_lineage(name(column)); };
    if (end < 2 || !is_lineage(0)) return;
    for (Index column = end; column < count_; ++column) {
      if (is_lineage(column)) return;
    }
    for (Index column = end; column < count_; ++column) suspect(column, "follows the taxa, as metadata does");
  }

  /// As an array's `Detection Pval` follows each sample. R numbers the repeats after a point.
  void check_alternating() {
    const auto stem = [&](Index column) { return name(column).substr(0, name(column).rfind('.')); };
    if (count_ < 4 || count_ % 2 != 0 || name(1).empty() || stem(0) == stem(2)) return;
    for (Index column = 3; column < count_; column += 2) {
      if (stem(column) != stem(1) || stem(column - 1) == stem(1)) return;
    }
    for (Index column = 1; column < count_; column += 2)
      suspect(column, "follows every sample, as a second measure does");
  }

  const Table& table_;
  Index count_;
  Index rows_;
  std::map<Index, Column> sides_;  ///< The columns at either side, and the one in the middle.
  const Column* usual_;            ///< The one of those with the median sum.
  bool are_numbered_;
  std::set<Index> found_;
  Index first_ = 0;
  std::string cause_;
};

}  // namespace

void refuse_annotations(const Table& table) { Annotations(table).check(); }

}  // namespace komet::detail
