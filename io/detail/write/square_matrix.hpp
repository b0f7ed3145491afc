#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include <komet/core/record.hpp>
#include <komet/io/detail/output/gzip.hpp>
#include <komet/io/detail/output/tsv_cell.hpp>
#include <komet/io/detail/prepare/scan.hpp>
#include <komet/io/detail/read/label_file.hpp>

namespace komet::detail {

/// Gathers the PS of every pair, and gives them back as the rows of a symmetric matrix: as they are, or as
/// Bray-Curtis distances. A pair that had no record is NaN.
template <std::floating_point Real>
class SquareMatrix final : public BlockSource<Real> {
 public:
  static double bytes_for(Index size) {
    return static_cast<double>(size) * static_cast<double>(size - 1) / 2 * sizeof(Real);
  }

  SquareMatrix(Index size, bool distances)
      : size_(size), distances_(distances), cells_(place(0, size), std::numeric_limits<Real>::quiet_NaN()) {}

  void add(std::span<const Record> records) {
    for (const Record& record : records) cells_[place(record.i, record.j)] = static_cast<Real>(record.value);
  }

  [[nodiscard]] Index vector_count() const override { return size_; }
  [[nodiscard]] Index sample_count() const override { return size_; }

  void read(Range rows, std::span<Real> block) const override {
    for_each_on_host("komet::matrix_rows", rows.size(), [&](Index number) {
      const Index row = rows.begin + number;
      for (Index column = 0; column < size_; ++column) {
        const Real value = row == column ? 1 : cells_[place(std::min(row, column), std::max(row, column))];
        block[number * size_ + column] = distances_ ? 1 - value : value;
      }
    });
  }

  /// Tab-separated text with labels on both sides, given to `write` in order.
  void write_text(const std::vector<std::string>& ids, bool gzip, Index memory,
                  const std::function<void(const std::string&)>& write) const {
    std::string header;
    for (const std::string& id : ids) header += '\t' + tsv_cell(id);
    header += '\n';
    write(gzip ? bgzf_blocks(header) : header);

    for_each_batch(*this, {0, size_}, memory, [&](Range batch, std::span<const Real> cells) {
      const Index step = vectors_within(piece_bytes, size_ * Index{sizeof(Real)});
      std::vector<std::string> texts(divide_up(batch.size(), step));
      run_host_tasks("komet::matrix_text", std::ssize(texts), [&](Index number, int /*worker*/) {
        const Range rows = piece_of(batch, step, number);
        for (Index row = rows.begin; row < rows.end; ++row) {
          append_row(ids[row], cells.subspan((row - batch.begin) * size_, size_), texts[number]);
        }
        if (gzip) texts[number] = bgzf_blocks(texts[number]);
      });
      for (const std::string& text : texts) write(text);
    });
    if (gzip) write(std::string(bgzf_end));
  }

 private:
  /// `low` is below `high`.
  static Index place(Index low, Index high) { return high * (high - 1) / 2 + low; }

  static void append_row(const std::string& id, std::span<const Real> cells, std::string& text) {
    text += tsv_cell(id);
    std::array<char, 32> digits{'\t'};
    for (const Real cell : cells) {
      if (std::isnan(cell)) {
        text += "\tNA";
      } else {
        text.append(digits.data(), std::to_chars(digits.data() + 1, digits.data() + digits.size(), cell).ptr);
      }
    }
    text += '\n';
  }

  Index size_;
  bool distances_;
  std::vector<Real> cells_;  ///< Those below the diagonal.
};

}  // namespace komet::detail
