#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <komet/analysis/detail/standardized_calls.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/widest_vectors.hpp>
#include <komet/io/detail/prepare/genotype_counts.hpp>

namespace komet::detail {
namespace {

/// A tile has at most this many sums: enough to repay the making of its tables, and few enough to stay in
/// the cache beside them.
constexpr Index sums_a_tile = 2048;
/// And this many terms for each.
constexpr Index terms_a_tile = 1024;

/// Near neighbours are read together, with whatever lies between, since each read costs a system call and a
/// launch of the threads.
void read_chosen(const CallSource& source, std::span<const Index> variants, std::span<CallWord> calls) {
  const Index length = vector_length<CallWord>(source.sample_count());
  const Index longest_gap = (Index{4} << 10) / length;
  const Index longest_read = divide_up(Index{128} << 10, length);
  std::vector<CallWord> with_gaps;
  for (Index begin = 0; begin < std::ssize(variants);) {
    Index end = begin + 1;
    while (end < std::ssize(variants) && variants[end] - variants[end - 1] - 1 <= longest_gap &&
           variants[end] - variants[begin] < longest_read)
      ++end;
    const Range stretch{variants[begin], variants[end - 1] + 1};
    if (stretch.size() == end - begin) {
      source.read(stretch, calls.subspan(begin * length, stretch.size() * length));
    } else {
      with_gaps.resize(std::max(std::ssize(with_gaps), stretch.size() * length));
      source.read(stretch, std::span(with_gaps).first(stretch.size() * length));
      for (Index chosen = begin; chosen < end; ++chosen)
        std::copy_n(&with_gaps[(variants[chosen] - stretch.begin) * length], length, &calls[chosen * length]);
    }
    begin = end;
  }
}

/// `everyone` has the lower bit of each call that is a sample's.
Octet sum_over_missing(std::span<const CallWord> calls, std::span<const CallWord> everyone,
                       std::span<const Octet> samples) {
  Octet sum;
  with_widest_vectors([&] {
    for (std::size_t word = 0; word < calls.size(); ++word) {
      for (CallWord bits = calls[word] >> 1 & ~calls[word] & everyone[word]; bits != 0; bits &= bits - 1)
        sum += samples[word * calls_per_word + std::countr_zero(bits) / 2];
    }
  });
  return sum;
}

}  // namespace

StandardizedCalls::StandardizedCalls(const CallSource& source, std::span<const Index> variants,
                                     const std::vector<bool>& founders, std::function<void()> heed)
    : source_(source),
      variants_(variants),
      heed_(std::move(heed)),
      length_(vector_length<CallWord>(source.sample_count())),
      founders_(length_),
      everyone_(length_),
      scalings_(variants.size()) {
  for (Index sample = 0; sample < source.sample_count(); ++sample) {
    set_call(everyone_.data(), sample, Call::middle);
    if (founders.empty() || founders[sample]) set_call(founders_.data(), sample, Call::middle);
  }
}

std::vector<std::vector<double>> StandardizedCalls::multiply(std::span<const std::vector<double>> vectors) {
  const Index samples = sample_count();
  std::vector<Octet> entries(length_ * calls_per_word);
  Octet total;
  for (Index sample = 0; sample < samples; ++sample) {
    for (Index lane = 0; lane < std::ssize(vectors); ++lane) entries[sample].set(lane, vectors[lane][sample]);
    total += entries[sample];
  }

  // Large enough to give many threads a tile each, and for a small input to be read only once.
  constexpr Index words_a_batch = Index{2} << 20;
  const Index step = round_up(divide_up(words_a_batch, length_), sums_a_tile);
  const Range all{0, std::ssize(variants_)};
  std::vector<Octet> sums(entries.size());
  for (Index batch = 0; batch < divide_up(all.end, step); ++batch) {
    if (heed_) heed_();
    hold(piece_of(all, step, batch));
    find_loadings(entries, total);
    add_loadings(sums);
  }
  ++passes_;

  std::vector<std::vector<double>> products(vectors.size(), std::vector<double>(samples));
  for (Index sample = 0; sample < samples; ++sample) {
    for (Index lane = 0; lane < std::ssize(vectors); ++lane)
      products[lane][sample] = sums[sample].get(lane) / static_cast<double>(all.end);
  }
  return products;
}

void StandardizedCalls::hold(Range batch) {
  if (batch == held_) return;
  calls_.resize(batch.size() * length_);
  read_chosen(source_, variants_.subspan(batch.begin, batch.size()), calls_);
  held_ = batch;
  if (passes_ > 0) return;
  for_each_on_host("komet::components::frequencies", batch.size(), [&](Index variant) {
    scalings_[batch.begin + variant] = scaling_of(std::span(calls_).subspan(variant * length_, length_));
  });
}

StandardizedCalls::Scaling StandardizedCalls::scaling_of(std::span<const CallWord> calls) const {
  const GenotypeCounts counts = count_genotypes(calls, founders_);
  const double mean = counts.called() == 0 ? 1
                                           : static_cast<double>(counts.middle + 2 * counts.high) /
                                                 static_cast<double>(counts.called());
  const double variance = mean * (1 - mean / 2);
  return {mean, variance > 0 ? 1 / std::sqrt(variance) : 0,
          count_genotypes(calls, everyone_).called() == sample_count()};
}

CallTile StandardizedCalls::tile_of(Range variants, Range words) const {
  return {&calls_[variants.begin * length_ + words.begin], length_, variants.size(), words.size()};
}

/// Variants share their tables, which can hold only g. So the mean comes off afterwards, for the called
/// samples: those are all but a few.
void StandardizedCalls::find_loadings(std::span<const Octet> samples, const Octet& total) {
  const Index variants = held_.size();
  const Index strips = divide_up(variants, sums_a_tile);
  const Index parts = divide_up(length_ * calls_per_word, terms_a_tile);
  partial_sums_.resize(std::max(std::ssize(partial_sums_), parts * variants));
  run_host_tasks("komet::components::loadings", strips * parts, [&](Index task, int /*worker*/) {
    const Range some = share_of({0, variants}, strips, task / parts);
    const Range words = share_of({0, length_}, parts, task % parts);
    const std::span<Octet> own(&partial_sums_[task % parts * variants + some.begin], some.size());
    std::ranges::fill(own, Octet{});
    add_over_samples(tile_of(some, words), samples.subspan(words.begin * calls_per_word), own);
  });

  loadings_.resize(variants);
  values_.resize(variants);
  for_each_on_host("komet::components::centre", variants, [&](Index variant) {
    const auto [mean, weight, is_complete] = scalings_[held_.begin + variant];
    Octet sum;
    for (Index part = 0; part < parts; ++part) sum += partial_sums_[part * variants + variant];
    sum.add(-mean, total);
    if (!is_complete)
      sum.add(mean,
              sum_over_missing(std::span(calls_).subspan(variant * length_, length_), everyone_, samples));
    loadings_[variant] = {weight * sum.front, weight * sum.back};
    values_[variant] = {-mean * weight, (1 - mean) * weight, 0, (2 - mean) * weight};
  });
}

void StandardizedCalls::add_loadings(std::span<Octet> sums) {
  const Index samples = std::ssize(sums);
  const Index strips = divide_up(samples, sums_a_tile);
  const Index parts = divide_up(held_.size(), terms_a_tile);
  partial_sums_.resize(std::max(std::ssize(partial_sums_), parts * samples));
  run_host_tasks("komet::components::samples", strips * parts, [&](Index task, int /*worker*/) {
    const Range words = share_of({0, length_}, strips, task / parts);
    const Range some = piece_of({0, held_.size()}, terms_a_tile, task % parts);
    const std::span<Octet> own(&partial_sums_[task % parts * samples + words.begin * calls_per_word],
                               words.size() * calls_per_word);
    std::ranges::fill(own, Octet{});
    add_over_variants(tile_of(some, words), std::span(values_).subspan(some.begin),
                      std::span(loadings_).subspan(some.begin), own);
  });
  for_each_on_host("komet::components::join", samples, [&](Index sample) {
    for (Index part = 0; part < parts; ++part) sums[sample] += partial_sums_[part * samples + sample];
  });
}

}  // namespace komet::detail
