#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/epistasis/status_block.hpp>

namespace komet::detail {

StatusBlock::StatusBlock(const ExecutionSpace& space, const JobFacts& job, Range vectors,
                         const SampleSplit& split, Index samples)
    : vectors_(vectors),
      source_length_(job.length),
      split_(split),
      samples_(samples),
      calls_(space, job, vectors, split.length()),
      envelopes_(job.sorts_blocks(), vectors.size()),
      summaries_(vectors.size() * summary_length),
      counts_(allocate<std::int32_t>("komet::block::counts", vectors.size() * summary_length)),
      odds_(allocate<float>("komet::block::odds", vectors.size() * 3)) {}

Index StatusBlock::bytes_per_vector(const JobFacts& job, const SampleSplit& split) {
  return CallVectors::bytes_per_vector(job, split.length()) +
         BlockEnvelopes<NoEnvelope>::bytes_per_vector(job.sorts_blocks()) +
         (2 * summary_length + 3) * Index{sizeof(float)};
}

Summaries::Rule StatusBlock::summary_rule(const JobFacts& job, std::span<const Status> own_status) {
  std::vector<std::array<CallWord, status_groups>> masks(job.length);
  for (Index sample = 0; sample < std::ssize(own_status); ++sample) {
    if (own_status[sample] == Status::unknown) continue;
    masks[sample / calls_per_word][own_status[sample] == Status::affected ? 1 : 0] |=
        CallWord{1} << 2 * (sample % calls_per_word);
  }
  const auto make = [masks](Index /*vector*/, const std::byte* elements, std::byte* summary) {
    const auto* const calls = reinterpret_cast<const CallWord*>(elements);
    for (int group = 0; group < status_groups; ++group) {
      const auto count = [&](CallCount::Kind kind, Plane plane) {
        std::int32_t sum = 0;
        for (std::size_t word = 0; word < masks.size(); ++word)
          sum += std::popcount(read_plane(calls[word], plane).nonzero & masks[word][group]);
        reinterpret_cast<std::int32_t*>(summary)[group * CallCount::kinds + kind] = sum;
      };
      with_widest_vectors([&] {
        count(CallCount::lows, Plane::low);
        count(CallCount::highs, Plane::high);
        count(CallCount::present, Plane::present);
      });
    }
  };
  return {.bytes = summary_length * Index{sizeof(std::int32_t)}, .make = make};
}

void StatusBlock::load(Range vectors, Exchange& exchange, Uploader& uploader) {
  const auto source = std::make_unique_for_overwrite<CallWord[]>(vectors.size() * source_length_);
  exchange.read(vectors, std::as_writable_bytes(std::span(source.get(), vectors.size() * source_length_)),
                std::as_writable_bytes(std::span(summaries_)
                                           .subspan((vectors.begin - vectors_.begin) * summary_length,
                                                    vectors.size() * summary_length)));
  const std::span<CallWord> calls = calls_.stage(vectors, uploader);
  for_each_on_host("komet::block::split", vectors.size(), [&](Index vector) {
    split_.apply(&source[vector * source_length_], &calls[vector * split_.length()]);
  });
}

void StatusBlock::finish(Ranks& fields, Uploader& uploader) {
  fields.reduce(std::span(summaries_), Reduction::sum);
  for (Index first = CallCount::present; first < std::ssize(summaries_); first += summary_length)
    is_complete_ = is_complete_ && summaries_[first] + summaries_[first + CallCount::kinds] == samples_;
  calls_.order().settle([](Index /*loaded*/) { return 0.0; }, uploader);
  stage_terms(uploader);
  envelopes_.stage(calls_.order(), envelope, uploader);
  calls_.finish(uploader);
}

void StatusBlock::stage_terms(Uploader& uploader) {
  const Index size = vectors_.size();
  const MatrixRef<std::int32_t> counts{uploader.stage(counts_.data(), size * summary_length).data(),
                                       summary_length, size, size};
  const MatrixRef<float> odds{uploader.stage(odds_.data(), size * 3).data(), 3, size, size};
  for_each_on_host("komet::block::terms", size, [&](Index position) {
    const std::int32_t* const own = &summaries_[calls_.order().loaded_at(position) * summary_length];
    for (Index term = 0; term < summary_length; ++term) counts(term, position) = own[term];

    const auto genotypes = [&](int group) {
      const std::int32_t* const of = own + Index{group} * CallCount::kinds;
      return std::array{of[CallCount::lows],
                        of[CallCount::present] - of[CallCount::lows] - of[CallCount::highs],
                        of[CallCount::highs]};
    };
    // Any odds above 0 give a bound, so those of a rare genotype may lean toward the overall ones.
    const double overall =
        (own[CallCount::kinds + CallCount::present] + 0.5) / (own[CallCount::present] + 0.5);
    const double case_share = overall / (1 + overall);
    for (int genotype = 0; genotype < 3; ++genotype) {
      const double ratio = (genotypes(1)[genotype] + case_share) / (genotypes(0)[genotype] + 1 - case_share);
      odds(genotype, position) = static_cast<float>(std::clamp(ratio / std::sqrt(overall), 1e-6, 1e6));
    }
  });
}

StatusStrip StatusBlock::strip(Range positions) const {
  return {calls_.slice(positions),
          {counts_.data() + positions.begin, summary_length, positions.size(), vectors_.size()},
          {odds_.data() + positions.begin, 3, positions.size(), vectors_.size()}};
}

}  // namespace komet::detail
