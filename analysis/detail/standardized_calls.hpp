#pragma once

#include <functional>
#include <span>
#include <vector>

#include <komet/analysis/detail/call_products.hpp>
#include <komet/core/block_source.hpp>

namespace komet::detail {

/// The matrix Z of variants by samples, with entries (g - 2p) / sqrt(2p (1 - p)), which is never formed. A
/// missing call gives 0, as does a variant that does not vary among the founders.
class StandardizedCalls {
 public:
  /// The most vectors that a pass multiplies. Fewer take as long.
  static constexpr Index width = Octet::size;

  /// `founders` give p, and empty is everyone. It does not own `source` or `variants`.
  StandardizedCalls(const CallSource& source, std::span<const Index> variants,
                    const std::vector<bool>& founders, std::function<void()> heed);

  [[nodiscard]] Index sample_count() const { return source_.sample_count(); }
  [[nodiscard]] Index passes() const { return passes_; }

  /// Z'Z / variants times each vector, in one pass. The shape of the input alone fixes the order of the sums.
  std::vector<std::vector<double>> multiply(std::span<const std::vector<double>> vectors);

 private:
  /// What the first pass learns of a variant.
  struct Scaling {
    double mean = 0;
    double weight = 0;
    bool is_complete = true;
  };

  void hold(Range batch);
  [[nodiscard]] Scaling scaling_of(std::span<const CallWord> calls) const;
  [[nodiscard]] CallTile tile_of(Range variants, Range words) const;
  void find_loadings(std::span<const Octet> samples, const Octet& total);
  void add_loadings(std::span<Octet> sums);

  const CallSource& source_;
  std::span<const Index> variants_;
  std::function<void()> heed_;
  Index length_;  ///< Of a variant, in words.
  std::vector<CallWord> founders_;
  std::vector<CallWord> everyone_;
  std::vector<Scaling> scalings_;
  Index passes_ = 0;

  Range held_;  ///< The batch that the rest are of.
  std::vector<CallWord> calls_;
  std::vector<CallValues> values_;
  std::vector<Octet> loadings_;
  std::vector<Octet> partial_sums_;  ///< Each tile has its own, so that threads may take them in any order.
};

}  // namespace komet::detail
