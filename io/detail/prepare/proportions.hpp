#pragma once

#include <concepts>
#include <limits>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/io/detail/files/pieces.hpp>

namespace komet::detail {

/// Another source's vectors, each divided by its sum. One of zeros stays so.
template <std::floating_point Real>
class ProportionSource final : public BlockSource<Real> {
 public:
  explicit ProportionSource(std::unique_ptr<BlockSource<Real>> amounts) : amounts_(std::move(amounts)) {}

  [[nodiscard]] Index vector_count() const override { return amounts_->vector_count(); }
  [[nodiscard]] Index sample_count() const override { return amounts_->sample_count(); }

  void read(Range vectors, std::span<Real> block) const override {
    amounts_->read(vectors, block);
    const Index samples = sample_count();
    run_in_pieces("komet::scale", {0, vectors.size()}, samples * Index{sizeof(Real)}, [&](Range piece, int) {
      for (Index vector = piece.begin; vector < piece.end; ++vector)
        scale(block.subspan(vector * samples, samples));
    });
  }

  [[nodiscard]] std::vector<double> depths() const override { return amounts_->depths(); }

 private:
  static void scale(std::span<Real> cells) {
    double sum = std::accumulate(cells.begin(), cells.end(), 0.0);
    if (sum == 0) return;
    if (sum > std::numeric_limits<double>::max()) {
      // A power of two changes no proportion.
      for (Real& cell : cells) cell *= Real{0x1p-32};
      sum = std::accumulate(cells.begin(), cells.end(), 0.0);
    }
    for (Real& cell : cells) cell = static_cast<Real>(cell / sum);
  }

  std::unique_ptr<BlockSource<Real>> amounts_;
};

}  // namespace komet::detail
