#pragma once

#include <functional>
#include <memory>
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

  struct Variant {
    const CallWord* calls;
    CallValues values;  ///< Z's entry for each call.
    Index called;       ///< So many samples are.
  };

  /// What a variant adds to a sample's sums: `entries`, times the value of the sample's call.
  struct Term {
    CallValues values;
    Octet entries;
  };

  /// `founders` give p, and empty is everyone. It does not own `source` or `variants`. If these fit in
  /// `memory`, it reads them once, and otherwise in each pass, a batch at a time.
  StandardizedCalls(const CallSource& source, std::span<const Index> variants,
                    const std::vector<bool>& founders, Index memory, std::function<void()> heed);

  /// That of the smallest batch, which it takes in any case.
  static Index least_memory(Index samples);

  [[nodiscard]] Index sample_count() const { return source_.sample_count(); }
  [[nodiscard]] Index passes() const { return passes_; }

  /// Z'Z times each vector, whose entries are first multiplied by `scales` if there are any. It takes one
  /// pass. The shape of the input alone fixes the order of the sums.
  std::vector<std::vector<double>> multiply(std::span<const std::vector<double>> vectors,
                                            std::span<const double> scales = {});

  /// For each of the first `count` entries, each sample's sum over the variants. It takes a pass, with half
  /// the work. Several threads call `term_of` at once.
  std::vector<std::vector<double>> sum_terms(Index count, const std::function<Term(const Variant&)>& term_of);

 private:
  /// What the first pass learns of a variant.
  struct Scaling {
    double mean = 0;
    double weight = 0;
    Index called = 0;

    [[nodiscard]] CallValues values() const {
      return {-mean * weight, (1 - mean) * weight, 0, (2 - mean) * weight};
    }
  };

  /// `set_terms` fills in `values_` and `loadings_` for the batch that is held.
  std::vector<std::vector<double>> make_pass(Index count, const std::function<void()>& set_terms);
  void hold(Range batch);
  [[nodiscard]] std::span<const CallWord> calls_of(Index variant) const;
  [[nodiscard]] Scaling scaling_of(std::span<const CallWord> calls) const;
  [[nodiscard]] CallTile tile_of(Range variants, Range words) const;
  void find_loadings(const Octet& total);
  void add_loadings();

  const CallSource& source_;
  std::span<const Index> variants_;
  std::function<void()> heed_;
  Index length_;  ///< Of a variant, in words.
  Index batch_;   ///< In variants.
  std::vector<CallWord> founders_;
  std::vector<CallWord> everyone_;
  std::vector<Scaling> scalings_;
  Index passes_ = 0;
  std::vector<Octet> entries_;  ///< Of the vectors that are multiplied, for each call of a variant.
  std::vector<Octet> sums_;     ///< Likewise of their products.

  Range held_;  ///< The batch that the rest are of.
  /// Not cleared, so that the threads that read into it are the first to touch it.
  std::unique_ptr<CallWord[]> calls_;
  std::vector<CallValues> values_;
  std::vector<Octet> loadings_;
  std::vector<Octet> partial_sums_;  ///< Each tile has its own, so that threads may take them in any order.
};

}  // namespace komet::detail
