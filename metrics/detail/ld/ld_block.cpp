#include <algorithm>
#include <cmath>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/ld/ld_block.hpp>

namespace komet::detail {

LdBlock::LdBlock(const ExecutionSpace& space, const JobFacts& job, Range vectors, Index covariates)
    : samples_(job.samples),
      vectors_(vectors),
      covariates_(covariates),
      checkpoints_(call_checkpoints(job)),
      summary_length_(summary_length(job, covariates)),
      calls_(space, job, vectors, job.length),
      envelopes_(job.sorts_blocks(), vectors.size()),
      summaries_(std::make_unique_for_overwrite<Index[]>(vectors.size() * summary_length_)),
      moments_(allocate<Moments>("komet::block::moments", vectors.size())),
      projections_(allocate<double>("komet::block::projections", vectors.size() * covariates)),
      terms_(allocate<float>("komet::block::terms", vectors.size() * LdTerm::along(checkpoints_.count))) {}

Index LdBlock::bytes_per_vector(const JobFacts& job, Index covariates) {
  return static_cast<Index>(CallVectors::bytes_per_vector(job, job.length) +
                            BlockEnvelopes<LdEnvelope>::bytes_per_vector(job.sorts_blocks()) +
                            summary_length(job, covariates) * sizeof(Index) + sizeof(Moments) +
                            covariates * sizeof(double) +
                            LdTerm::along(call_checkpoints(job).count) * sizeof(float));
}

Summaries::Rule LdBlock::summary_rule(const JobFacts& job, const Ld& metric) {
  const auto basis = std::make_shared<const CovariateBasis>(metric.covariates, job.samples, job.own_samples);
  const Checkpoints stops = call_checkpoints(job);
  const Index length = summary_length(job, basis->size());
  const auto make = [=](Index /*vector*/, const std::byte* elements, std::byte* summary) {
    const auto* const calls = reinterpret_cast<const CallWord*>(elements);
    const std::span sums(reinterpret_cast<Index*>(summary), length);
    with_widest_vectors([&] { count_calls(stops, calls, sums.data()); });
    const Call common = sums[CallCount::lows] < sums[CallCount::highs] ? Call::high : Call::low;
    basis->project(calls, common, sums.last(2 * basis->size()));
  };
  return {.bytes = length * Index{sizeof(Index)}, .make = make};
}

void LdBlock::load(Range vectors, Exchange& exchange, Uploader& uploader) {
  const std::span summaries(&summaries_[(vectors.begin - vectors_.begin) * summary_length_],
                            vectors.size() * summary_length_);
  exchange.read(vectors, std::as_writable_bytes(calls_.stage(vectors, uploader)),
                std::as_writable_bytes(summaries));
}

void LdBlock::finish(Ranks& fields, Uploader& uploader) {
  fields.reduce(std::span(summaries_.get(), vectors_.size() * summary_length_), Reduction::sum);
  for (Index loaded = 0; loaded < vectors_.size() && is_complete_; ++loaded)
    is_complete_ = counts(loaded)[CallCount::present] == samples_;
  calls_.order().settle([&](Index loaded) { return sort_key(loaded); }, uploader);
  stage_terms(uploader);
  envelopes_.stage(calls_.order(), [&](Index position) { return envelope(position); }, uploader);
  calls_.finish(uploader);
}

/// By the copies of the rarer allele. Variants with missing calls would loosen their strip's bound.
double LdBlock::sort_key(Index loaded) const {
  const Index* const own = counts(loaded);
  const Index present = own[CallCount::present];
  const int lacks = int{present < samples_} + int{present < samples_ - samples_ / 32};
  const Index copies = present - std::abs(own[CallCount::highs] - own[CallCount::lows]);
  return static_cast<double>(copies) / static_cast<double>(present + 1) - 2 * lacks;
}

/// The basis adds up to 0 over all the samples, so centring only has to fill in the missing calls.
double LdBlock::projection(Index loaded, double mean, Index covariate) const {
  const Index* const sums = counts(loaded, checkpoints_.count);
  return (static_cast<double>(sums[covariate]) + mean * static_cast<double>(sums[covariates_ + covariate])) *
         CovariateBasis::unit;
}

LdBlock::Described LdBlock::describe(Index loaded) const {
  // Of a variant that the covariates explain, only rounding is left.
  constexpr double least_left = 1e-8;
  const Index* const own = counts(loaded);
  Moments moments{own[CallCount::present], own[CallCount::highs] - own[CallCount::lows],
                  own[CallCount::highs] + own[CallCount::lows]};
  const double spread = static_cast<double>(moments.present * moments.squares - moments.sum * moments.sum) /
                        static_cast<double>(std::max<Index>(moments.present, 1));
  double explained = 0;
  for (Index covariate = 0; covariate < covariates_; ++covariate) {
    const double length = projection(loaded, moments.mean(), covariate);
    explained += length * length;
  }
  moments.spread = spread - explained > least_left * spread ? spread - explained : 0;
  return {moments, explained};
}

void LdBlock::stage_terms(Uploader& uploader) {
  const Index size = vectors_.size();
  const std::span<Moments> moments = uploader.stage(moments_.data(), size);
  const std::span<double> projections =
      covariates_ > 0 ? uploader.stage(projections_.data(), size * covariates_) : std::span<double>();
  const Index rows = LdTerm::along(checkpoints_.count);
  const MatrixRef<float> terms{uploader.stage(terms_.data(), size * rows).data(), rows, size, size};
  for_each_on_host("komet::block::terms", size, [&](Index position) {
    const Index loaded = calls_.order().loaded_at(position);
    const auto [own, explained] = describe(loaded);
    moments[position] = own;
    for (Index covariate = 0; covariate < covariates_; ++covariate)
      projections[position * covariates_ + covariate] = projection(loaded, own.mean(), covariate);
    terms(LdTerm::mean, position) = static_cast<float>(own.mean());
    terms(LdTerm::missing, position) = static_cast<float>(samples_ - own.present);
    terms(LdTerm::spread, position) = static_cast<float>(own.spread * (1 - 0x1p-18));
    terms(LdTerm::explained, position) = static_cast<float>(std::sqrt(explained));
    for (int stop = 1; stop < checkpoints_.count; ++stop) {
      const SignLengths lengths =
          SignLengths::of(counts(loaded, stop), samples_ - checkpoints_.edge(stop) * calls_per_word);
      terms(LdTerm::along(stop), position) = lengths.along;
      terms(LdTerm::across(stop), position) = lengths.across;
    }
  });
}

LdStrip LdBlock::strip(Range positions) const {
  return {calls_.slice(positions),
          moments_.data() + positions.begin,
          {projections_.data() + positions.begin * covariates_, positions.size(), covariates_, covariates_},
          {terms_.data() + positions.begin, LdTerm::along(checkpoints_.count), positions.size(),
           vectors_.size()}};
}

LdEnvelope LdBlock::envelope(Index position) const {
  const auto [own, explained] = describe(calls_.order().loaded_at(position));
  return LdEnvelope::of(own, std::sqrt(explained), samples_);
}

}  // namespace komet::detail
