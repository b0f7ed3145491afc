#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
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

/// Lower tiles cost more in all, so they are only for threads that would have none. They give the same sums.
Index count_strips(Index sums, Index parts) {
  return std::clamp(divide_up(host_worker_count(), parts), divide_up(sums, sums_a_tile),
                    divide_up(sums, sums_a_tile / 8));
}

/// Of a variant that is held: its calls, its part of the tiles' sums, and its term.
Index bytes_a_variant(Index samples) { return 10 * vector_length<CallWord>(samples) + 160; }

/// Whole tiles, so that the sums do not depend on the memory.
Index variants_a_batch(Index variants, Index samples, Index memory) {
  if (round_up(variants, terms_a_tile) * bytes_a_variant(samples) <= memory)
    return std::max<Index>(variants, 1);
  // What must be read again in any case gains nothing from more than about 1,500 tiles.
  const Index fitting = std::min(memory, Index{1} << 30) / bytes_a_variant(samples);
  return std::max<Index>(fitting / terms_a_tile, 1) * terms_a_tile;
}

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
                                     const std::vector<bool>& founders, Index memory,
                                     std::function<void()> heed)
    : source_(source),
      variants_(variants),
      heed_(std::move(heed)),
      length_(vector_length<CallWord>(source.sample_count())),
      batch_(variants_a_batch(std::ssize(variants), source.sample_count(), memory)),
      founders_(length_),
      everyone_(length_),
      scalings_(variants.size()),
      entries_(length_ * calls_per_word),
      sums_(entries_.size()) {
  const Index held = std::min(batch_, std::ssize(variants));
  const Index samples = std::ssize(sums_);
  calls_ = std::make_unique_for_overwrite<CallWord[]>(held * length_);
  partial_sums_.resize(
      std::max(divide_up(samples, terms_a_tile) * held, divide_up(held, terms_a_tile) * samples));
  for (Index sample = 0; sample < source.sample_count(); ++sample) {
    set_call(everyone_.data(), sample, Call::middle);
    if (founders.empty() || founders[sample]) set_call(founders_.data(), sample, Call::middle);
  }
}

Index StandardizedCalls::least_memory(Index samples) { return terms_a_tile * bytes_a_variant(samples); }

std::vector<std::vector<double>> StandardizedCalls::multiply(std::span<const std::vector<double>> vectors,
                                                             std::span<const double> scales) {
  for_each_on_host("komet::components::interleave", length_, [&](Index word) {
    const Range some = piece_of({0, sample_count()}, calls_per_word, word);
    for (Index sample = some.begin; sample < some.end; ++sample) {
      const double scale = scales.empty() ? 1 : scales[sample];
      entries_[sample] = {};
      for (Index lane = 0; lane < std::ssize(vectors); ++lane)
        entries_[sample].set(lane, scale * vectors[lane][sample]);
    }
  });
  Octet total;
  for (const Octet& entry : entries_) total += entry;
  return make_pass(std::ssize(vectors), [&] { find_loadings(total); });
}

std::vector<std::vector<double>> StandardizedCalls::sum_terms(
    Index count, const std::function<Term(const Variant&)>& term_of) {
  return make_pass(count, [&] {
    for_each_on_host("komet::components::terms", held_.size(), [&](Index variant) {
      const Scaling& scaling = scalings_[held_.begin + variant];
      const Term term = term_of({&calls_[variant * length_], scaling.values(), scaling.called});
      values_[variant] = term.values;
      loadings_[variant] = term.entries;
    });
  });
}

std::vector<std::vector<double>> StandardizedCalls::make_pass(Index count,
                                                              const std::function<void()>& set_terms) {
  const Range all{0, std::ssize(variants_)};
  for (Index batch = 0; batch < divide_up(all.end, batch_); ++batch) {
    if (heed_) heed_();
    hold(piece_of(all, batch_, batch));
    set_terms();
    add_loadings();
  }
  ++passes_;

  std::vector<std::vector<double>> products(count);
  run_host_tasks("komet::components::allocate", count,
                 [&](Index lane, int /*worker*/) { products[lane].resize(sample_count()); });
  for_each_on_host("komet::components::separate", length_, [&](Index word) {
    const Range some = piece_of({0, sample_count()}, calls_per_word, word);
    for (Index sample = some.begin; sample < some.end; ++sample) {
      for (Index lane = 0; lane < count; ++lane) products[lane][sample] = sums_[sample].get(lane);
    }
    std::fill_n(&sums_[some.begin], calls_per_word, Octet{});
  });
  return products;
}

void StandardizedCalls::hold(Range batch) {
  if (batch == held_) return;
  read_chosen(source_, variants_.subspan(batch.begin, batch.size()),
              {calls_.get(), static_cast<std::size_t>(batch.size() * length_)});
  held_ = batch;
  loadings_.resize(batch.size());
  values_.resize(batch.size());
  if (passes_ > 0) return;
  for_each_on_host("komet::components::frequencies", batch.size(),
                   [&](Index variant) { scalings_[batch.begin + variant] = scaling_of(calls_of(variant)); });
}

std::span<const CallWord> StandardizedCalls::calls_of(Index variant) const {
  return {&calls_[variant * length_], static_cast<std::size_t>(length_)};
}

StandardizedCalls::Scaling StandardizedCalls::scaling_of(std::span<const CallWord> calls) const {
  const GenotypeCounts counts = count_genotypes(calls, founders_);
  const double mean = counts.called() == 0 ? 1
                                           : static_cast<double>(counts.middle + 2 * counts.high) /
                                                 static_cast<double>(counts.called());
  const double variance = mean * (1 - mean / 2);
  return {mean, variance > 0 ? 1 / std::sqrt(variance) : 0,
          (founders_ == everyone_ ? counts : count_genotypes(calls, everyone_)).called()};
}

CallTile StandardizedCalls::tile_of(Range variants, Range words) const {
  return {&calls_[variants.begin * length_ + words.begin], length_, variants.size(), words.size()};
}

/// Variants share their tables, which can hold only g. So the mean comes off afterwards, for the called
/// samples: those are all but a few.
void StandardizedCalls::find_loadings(const Octet& total) {
  const Index variants = held_.size();
  const Index parts = divide_up(length_ * calls_per_word, terms_a_tile);
  const Index strips = count_strips(variants, parts);
  run_host_tasks("komet::components::loadings", strips * parts, [&](Index task, int /*worker*/) {
    const Range some = share_of({0, variants}, strips, task / parts);
    const Range words = share_of({0, length_}, parts, task % parts);
    const std::span<Octet> own(&partial_sums_[task % parts * variants + some.begin], some.size());
    std::ranges::fill(own, Octet{});
    add_over_samples(tile_of(some, words), std::span(entries_).subspan(words.begin * calls_per_word), own);
  });

  for_each_on_host("komet::components::centre", variants, [&](Index variant) {
    const Scaling& scaling = scalings_[held_.begin + variant];
    Octet sum;
    for (Index part = 0; part < parts; ++part) sum += partial_sums_[part * variants + variant];
    sum.add(-scaling.mean, total);
    if (scaling.called < sample_count())
      sum.add(scaling.mean, sum_over_missing(calls_of(variant), everyone_, entries_));
    loadings_[variant] = {scaling.weight * sum.front, scaling.weight * sum.back};
    values_[variant] = scaling.values();
  });
}

void StandardizedCalls::add_loadings() {
  const Index samples = std::ssize(sums_);
  const Index parts = divide_up(held_.size(), terms_a_tile);
  const Index strips = count_strips(samples, parts);
  run_host_tasks("komet::components::samples", strips * parts, [&](Index task, int /*worker*/) {
    const Range words = share_of({0, length_}, strips, task / parts);
    const Range some = piece_of({0, held_.size()}, terms_a_tile, task % parts);
    const std::span<Octet> own(&partial_sums_[task % parts * samples + words.begin * calls_per_word],
                               words.size() * calls_per_word);
    std::ranges::fill(own, Octet{});
    add_over_variants(tile_of(some, words), std::span(values_).subspan(some.begin),
                      std::span(loadings_).subspan(some.begin), own);
  });
  for_each_on_host("komet::components::join", length_, [&](Index word) {
    for (Index part = 0; part < parts; ++part) {
      for (Index sample = word * calls_per_word; sample < (word + 1) * calls_per_word; ++sample)
        sums_[sample] += partial_sums_[part * samples + sample];
    }
  });
}

}  // namespace komet::detail
