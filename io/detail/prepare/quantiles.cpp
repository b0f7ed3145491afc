#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/prepare/calling_source.hpp>
#include <komet/io/detail/prepare/depths.hpp>
#include <komet/io/detail/prepare/described_source.hpp>
#include <komet/io/detail/prepare/quantiles.hpp>
#include <komet/io/detail/prepare/rank_finder.hpp>
#include <komet/io/detail/prepare/subset.hpp>
#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/packed_calls.hpp>

namespace komet::detail {
namespace {

/// floor(share * count), for the share as it was typed. The product 0.29 * 100 rounds to just below 29, but
/// the quotient 29 / 100 rounds to the very double that 0.29 does.
Index share_of(double share, Index count) {
  const auto whole = static_cast<double>(count);
  const double nearest = std::round(share * whole);
  return static_cast<Index>(nearest / whole <= share ? nearest : nearest - 1);
}

/// The share of a vector's present cells that are 0, if it holds amounts; otherwise 0.
double absent_share(std::span<const double> values) {
  const auto count = [&](const auto& test) {
    return static_cast<double>(with_widest_vectors([&] { return std::ranges::count_if(values, test); }));
  };
  const double zeros = count([](double value) { return value == 0; });
  if (zeros == 0 || count([](double value) { return value < 0; }) > 0) return 0;
  const double others = count([](double value) { return value > 0; });
  return others == 0 ? 0 : zeros / (zeros + others);
}

/// Scaling would rank the many ties of any other vector by depth alone, and make all such vectors alike.
bool bears_scaling(std::span<const double> counts) {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;
  for (const double count : counts) {
    least = count < least ? count : least;
    most = count > most ? count : most;
  }
  return most > 2 && least < most;
}

/// Whether counts are only 0 and 1.
bool records_presence(const BlockSource<double>& counts, Index memory, const Crew& crew) {
  bool is_so = true;
  for_each_batch_while(counts, crew.own_share(counts.vector_count()), memory,
                       [&](Range, std::span<const double> cells) {
                         return is_so = std::ranges::none_of(cells, [](double count) { return count > 1; });
                       });
  return crew.total(is_so ? 0 : 1) == 0;
}

/// Without a branch, since the class of a cell cannot be predicted.
void call_by_bounds(std::span<const double> values, double low, double high, Call middle,
                    std::span<CallWord> words) {
  const auto code_of = [=](double value) {
    const auto mask = [](bool holds) { return holds ? ~CallWord{0} : 0; };
    return (mask(value >= low) & mask(value <= high) & static_cast<CallWord>(middle)) |
           (mask(value > high) & static_cast<CallWord>(Call::high)) |
           (mask(std::isnan(value)) & static_cast<CallWord>(Call::missing));
  };
  const Index whole_words = std::ssize(values) / calls_per_word;
  with_widest_vectors([=] {
    for (Index word = 0; word < whole_words; ++word) {
      CallWord calls = 0;
      for (Index place = 0; place < calls_per_word; ++place)
        calls |= code_of(values[word * calls_per_word + place]) << 2 * place;
      words[word] = calls;
    }
  });
  const std::span<const double> rest = values.subspan(whole_words * calls_per_word);
  pack_calls(std::ssize(rest), words.subspan(whole_words),
             [&](Index sample) { return static_cast<Call>(code_of(rest[sample])); });
}

/// Each worker has a copy of the caller, and they share these.
using Depths = std::shared_ptr<const std::vector<double>>;

class QuantileCaller {
 public:
  QuantileCaller(const Quantiles& quantiles, Depths depths, bool is_presence)
      : quantiles_(quantiles), depths_(std::move(depths)), is_presence_(is_presence) {}

  void operator()(std::span<const double> values, std::span<CallWord> words) {
    std::ranges::fill(words, missing_word);
    if (!depths_->empty() && bears_scaling(values)) values = scaled(values);
    const Index present = ranks_.assign(values);
    if (present == 0) return;

    const Index rank = share_of(quantiles_.share, present);
    double low = ranks_.value_at(rank);
    if (low == 0 && absent_share(values) > 0) low = std::numeric_limits<double>::denorm_min();
    const bool ones_are_high = is_presence_ && absent_share(values) > 0;
    const double high = ones_are_high ? 0 : ranks_.value_at(present - 1 - rank);
    if (std::ranges::none_of(values, [&](double value) { return value < low || value > high; })) return;

    call_by_bounds(values, low, high, quantiles_.middle == Middle::missing ? Call::missing : Call::middle,
                   words);
  }

 private:
  std::span<const double> scaled(std::span<const double> counts) {
    scaled_.resize(counts.size());
    std::ranges::transform(counts, *depths_, scaled_.begin(),
                           [](double count, double depth) { return count / (depth > 0 ? depth : 1); });
    return scaled_;
  }

  Quantiles quantiles_;
  Depths depths_;
  bool is_presence_;
  std::vector<double> scaled_;
  RankFinder ranks_;
};

/// Empty if there is no such vector.
std::vector<bool> find_often_absent(const BlockSource<double>& values, Index memory, const Crew& crew) {
  const Range own = crew.own_share(values.vector_count());
  std::vector<std::uint8_t> own_flags(own.size());
  crew.read_in_shares([&] {
    for_each_vector(values, own, memory, [&](Index vector, std::span<const double> cells, int /*worker*/) {
      own_flags[vector - own.begin] = absent_share(cells) > 0.25 ? 1 : 0;
    });
  });
  Subset found(values.vector_count(), own, [&](Index vector) { return own_flags[vector - own.begin] != 0; });
  found.unite(crew);
  std::vector<bool> flags(found.empty() ? 0 : found.bound());
  found.for_each({0, found.size()}, [&](Index /*place*/, Index vector) { flags[vector] = true; });
  return flags;
}

}  // namespace

Input<CallWord> call_quantiles(Input<double> values, const Quantiles& quantiles, const InputOptions& options,
                               const Crew& crew) {
  crew.check_sizes(values.source->vector_count(), values.source->sample_count());
  const Index memory = options.memory;
  const Depths depths = std::make_shared<const std::vector<double>>(
      options.normalize ? depths_of_counts(values.source->unfiltered(), memory, crew)
                        : std::vector<double>());
  const bool is_presence = !depths->empty() && records_presence(values.source->unfiltered(), memory, crew);
  CallTraits traits{.often_absent = find_often_absent(*values.source, memory, crew)};
  // With the middle missing, even unrelated vectors share only a quarter of the samples.
  if (quantiles.middle != Middle::missing) {
    traits.least_shared = half_of(values.source->sample_count());
    traits.outer_share = quantiles.share;
  }
  add_note(values.notes, "scaled_for_depth", std::ssize(*depths), "sample",
           "of counts scaled for depth before ranking (see --normalize)");
  add_note(values.notes, "often_absent", std::ranges::count(traits.often_absent, true), "vector",
           "with over a quarter zeros: zeros are low, and two such give no low-low row");

  // The calls own the values, and the result owns the calls.
  const auto find_depths = [depths, &source = *values.source] {
    return depths->empty() ? source.depths() : *depths;
  };
  auto calls = std::make_unique<CallingSource<double, QuantileCaller>>(
      std::move(values.source), QuantileCaller(quantiles, depths, is_presence), memory);
  return with_source<CallWord>(
      values, std::make_unique<DescribedSource<CallWord>>(std::move(calls), std::move(traits), find_depths));
}

}  // namespace komet::detail
