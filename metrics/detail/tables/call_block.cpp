#include <algorithm>
#include <cmath>
#include <mutex>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/tables/call_block.hpp>

namespace komet::detail {
namespace {

constexpr Index term_count(const Checkpoints& checkpoints) { return ScreenTerms::along(checkpoints.count); }

Index stratum_term_count(const JobFacts& job, const TableMetric& metric) {
  return job.stratum_count == 0 ? 0 : StratumTerms{job.stratum_count, weight_count(metric)}.count();
}

}  // namespace

CallBlock::CallBlock(const ExecutionSpace& space, const JobFacts& job, Range vectors,
                     const TableMetric& metric)
    : job_(job),
      vectors_(vectors),
      metric_(metric),
      checkpoints_(call_checkpoints(job)),
      summary_length_(summary_length(job)),
      calls_(space, job, vectors, job.length),
      envelopes_(job.sorts_blocks(), vectors.size()),
      counts_(std::make_unique_for_overwrite<std::int32_t[]>(vectors.size() * summary_length_)),
      sums_(allocate<VectorSums>("komet::block::sums", vectors.size())),
      terms_(allocate<float>("komet::block::terms", vectors.size() * term_count(checkpoints_))),
      stratum_terms_(allocate<float>("komet::block::strata", round_up(vectors.size(), StratumTerms::panel) *
                                                                 stratum_term_count(job, metric))) {}

Index CallBlock::bytes_per_vector(const JobFacts& job, const TableMetric& metric) {
  const Checkpoints stops = call_checkpoints(job);
  return static_cast<Index>(CallVectors::bytes_per_vector(job, job.length) + sizeof(VectorSums) +
                            (term_count(stops) + stratum_term_count(job, metric)) * sizeof(float) +
                            sizeof(std::int32_t) * summary_length(job) +
                            BlockEnvelopes<CallEnvelope>::bytes_per_vector(job.sorts_blocks()));
}

Summaries::Rule CallBlock::summary_rule(const JobFacts& job) {
  const Checkpoints stops = call_checkpoints(job);
  const std::span<const int> strata =
      job.stratum_count == 0
          ? std::span<const int>()
          : std::span(job.selection.cuts->strata)
                .subspan(std::min(job.own_samples.begin, job.samples), job.own_samples.size());
  const Index length = summary_length(job);
  const auto count = [stops, strata, length](const CallWord* words, std::int32_t* counts) {
    count_calls(stops, words, counts);
    count_by_stratum(words, strata, std::span(counts, length).subspan(Index{stops.count} * CallCount::kinds));
  };
  return {.bytes = Index{sizeof(std::int32_t)} * length,
          .make = [count](Index /*vector*/, const std::byte* calls, std::byte* summary) {
            with_widest_vectors([&] {
              count(reinterpret_cast<const CallWord*>(calls), reinterpret_cast<std::int32_t*>(summary));
            });
          }};
}

void CallBlock::load(Range vectors, Exchange& exchange, Uploader& uploader) {
  const Index offset = vectors.begin - vectors_.begin;
  exchange.read(vectors, std::as_writable_bytes(calls_.stage(vectors, uploader)),
                std::as_writable_bytes(
                    std::span(&counts_[offset * summary_length_], vectors.size() * summary_length_)));
}

void CallBlock::finish(Ranks& fields, Uploader& uploader) {
  fields.reduce(std::span(counts_.get(), vectors_.size() * summary_length_), Reduction::sum);
  calls_.order().settle(
      [&](Index loaded) {
        // By the copies of the rarer allele. Vectors with much missing would loosen their strip's bound.
        const VectorSums sums = sums_of(loaded);
        const bool is_poor = sums.present < job_.samples - job_.samples / 8;
        return (is_poor ? -2 : 0) +
               static_cast<double>(sums.weight - std::abs(sums.sign)) / static_cast<double>(sums.present + 1);
      },
      uploader);
  stage_terms(uploader);
  if (job_.stratum_count > 0) stage_strata(uploader);
  envelopes_.stage(order(), [&](Index position) { return envelope(position); }, uploader);
  calls_.finish(uploader);
}

VectorSums CallBlock::sums_of(Index loaded) const {
  VectorSums sums = sum_vector(counts(loaded)[CallCount::lows], counts(loaded)[CallCount::highs],
                               counts(loaded)[CallCount::present], metric_);
  const std::vector<bool>& often_absent = job_.traits.often_absent;
  sums.often_absent = metric_.weight_plane == Plane::extreme && !often_absent.empty() &&
                      often_absent[vectors_.begin + loaded];
  return sums;
}

void CallBlock::stage_terms(Uploader& uploader) {
  const Index size = vectors_.size();
  const std::span<VectorSums> sums = uploader.stage(sums_.data(), size);
  const MatrixRef<float> terms{uploader.stage(terms_.data(), size * term_count(checkpoints_)).data(),
                               term_count(checkpoints_), size, size};
  for_each_on_host("komet::block::terms", size, [&](Index position) {
    const VectorSums& own = sums[position] = sums_of(order().loaded_at(position));
    terms(ScreenTerms::sign, position) = static_cast<float>(own.sign);
    terms(ScreenTerms::present, position) = static_cast<float>(own.present);
    terms(ScreenTerms::low_factor, position) = static_cast<float>(own.factor[0]);
    terms(ScreenTerms::high_factor, position) = static_cast<float>(own.factor[1]);
    terms(ScreenTerms::often_absent, position) = own.often_absent ? 1 : 0;

    for (int stop = 1; stop < checkpoints_.count; ++stop) {
      const std::int32_t* const rest = counts(order().loaded_at(position), stop);
      const Index samples = job_.samples - checkpoints_.edge(stop) * calls_per_word;
      const SignLengths lengths = SignLengths::of(rest, samples);
      terms(ScreenTerms::along(stop), position) = lengths.along;
      terms(ScreenTerms::across(stop), position) = lengths.across;
    }
  });

  std::mutex mutex;
  constexpr Index batch = 4096;
  run_host_tasks("komet::block::totals", divide_up(size, batch), [&](Index piece, int /*worker*/) {
    const Range some = piece_of({0, size}, batch, piece);
    Index least_present = job_.samples;
    Index weights = 0;
    Index presents = 0;
    for (const VectorSums& own : sums.subspan(some.begin, some.size())) {
      least_present = std::min(least_present, own.present);
      weights += own.weight;
      presents += own.present;
    }
    const std::scoped_lock lock(mutex);
    most_missing_ = std::max(most_missing_, job_.samples - least_present);
    weightless_ += some.size() * job_.samples - weights;
    has_neutral_ = has_neutral_ || weights < presents;
  });
}

void CallBlock::stage_strata(Uploader& uploader) {
  const StratumTerms layout{job_.stratum_count, weight_count(metric_)};
  const std::span<float> terms =
      uploader.stage(stratum_terms_.data(), static_cast<Index>(stratum_terms_.size()));
  // A screen multiplies whole panels.
  std::ranges::fill(terms.last(std::min<std::size_t>(terms.size(), layout.count() * StratumTerms::panel)), 0);
  for_each_on_host("komet::block::strata", vectors_.size(), [&](Index position) {
    const Index loaded = order().loaded_at(position);
    write_stratum_terms(layout, sums_of(loaded), counts(loaded, checkpoints_.count),
                        &terms[layout.offset(0, position)]);
  });
}

CallStrip CallBlock::strip(Range positions) const {
  return {calls_.slice(positions),
          sums_.data() + positions.begin,
          {{terms_.data() + positions.begin, term_count(checkpoints_), positions.size(), vectors_.size()}},
          {job_.stratum_count, weight_count(metric_), stratum_terms_.data(), positions.begin}};
}

CallEnvelope CallBlock::envelope(Index position) const {
  const Index loaded = order().loaded_at(position);
  return {sums_of(loaded), counts(loaded)[CallCount::lows] + counts(loaded)[CallCount::highs]};
}

}  // namespace komet::detail
