#include <algorithm>
#include <cmath>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/metrics/tables/call_block.hpp>

namespace komet::detail {
namespace {

template <Plane plane>
std::int32_t count_ones(std::span<const CallWord> words) {
  // A field of two bits holds the sum of three words' calls.
  const std::size_t third = words.size() / 3;
  const auto ones = [&](std::size_t word) { return read_plane(words[word], plane).nonzero; };
  Index count = 0;
  for (std::size_t word = 0; word < third; ++word) {
    count += sum_fields(ones(word) + ones(word + third) + ones(word + 2 * third));
  }
  for (std::size_t word = 3 * third; word < words.size(); ++word) count += sum_fields(ones(word));
  return static_cast<std::int32_t>(count);
}

constexpr Index term_count(const Checkpoints& checkpoints) { return ScreenTerms::along(checkpoints.count); }

}  // namespace

CallBlock::CallBlock(const JobContext& job, Range vectors, const TableMetric& metric)
    : job_(job),
      vectors_(vectors),
      metric_(metric),
      checkpoints_(checkpoints(job)),
      order_(job, vectors),
      counts_(vectors.size() * checkpoints_.count * kinds),
      calls_(allocate<CallWord>("komet::block::calls", vectors.size() * job.length)),
      sums_(allocate<VectorSums>("komet::block::sums", vectors.size())),
      terms_(allocate<float>("komet::block::terms", vectors.size() * term_count(checkpoints_))),
      kept_(std::make_unique<KeptForms>(
          MatrixRef<const CallWord>{calls_.data(), vectors.size(), job.length, job.length})) {}

Index CallBlock::bytes_per_vector(const JobContext& job) {
  const Checkpoints stops = checkpoints(job);
  return static_cast<Index>(job.length * sizeof(CallWord) + sizeof(VectorSums) +
                            term_count(stops) * sizeof(float) + sizeof(std::int32_t) * kinds * stops.count +
                            BlockOrder::bytes_per_vector +
                            KeptForms::bytes_per_vector(job.length, job.kernel.step_words));
}

void CallBlock::load(Range vectors, Uploader& uploader) {
  const Index offset = vectors.begin - vectors_.begin;
  const Index words = job_.length;
  const std::span<CallWord> calls = uploader.stage(calls_.data() + offset * words, vectors.size() * words);
  job_.exchange.read(vectors, std::as_writable_bytes(calls));

  for_each_on_host("komet::block::count_calls", vectors.size(), [&](Index vector) {
    const std::span<CallWord> own = calls.subspan(vector * words, words);
    // A caller's own source may have left anything here, and kernels count whole words.
    for (Index pad = job_.own_samples.size(); pad < words * calls_per_word; ++pad)
      set_call(own.data(), pad, Call::missing);

    std::array<std::int32_t, kinds> so_far{};
    for (int stop = checkpoints_.count; stop > 0; --stop) {
      const Range part = checkpoints_.before(stop);
      so_far[lows] += count_ones<Plane::low>(own.subspan(part.begin, part.size()));
      so_far[highs] += count_ones<Plane::high>(own.subspan(part.begin, part.size()));
      so_far[present] += count_ones<Plane::present>(own.subspan(part.begin, part.size()));
      std::ranges::copy(so_far, &counts_[((offset + vector) * checkpoints_.count + stop - 1) * kinds]);
    }
  });
}

void CallBlock::finish(Uploader& uploader) {
  job_.grid.fields().reduce(std::span(counts_), Reduction::sum);
  order_.settle(
      [&](Index loaded) {
        // By the copies of the rarer allele. Vectors with much missing would loosen their strip's bound.
        const VectorSums sums = sums_of(loaded);
        const bool is_poor = sums.present < job_.samples - job_.samples / 8;
        return (is_poor ? -2 : 0) +
               static_cast<double>(sums.weight - std::abs(sums.sign)) / static_cast<double>(sums.present + 1);
      },
      uploader);
  stage_terms(uploader);
  uploader.send();
  uploader.hand_over();
  order_.arrange(MatrixRef<CallWord>{calls_.data(), vectors_.size(), job_.length, job_.length});
}

VectorSums CallBlock::sums_of(Index loaded) const {
  return sum_vector(counts(loaded)[lows], counts(loaded)[highs], counts(loaded)[present], metric_);
}

void CallBlock::stage_terms(Uploader& uploader) {
  const Index size = vectors_.size();
  const std::span<VectorSums> sums = uploader.stage(sums_.data(), size);
  const MatrixRef<float> terms{uploader.stage(terms_.data(), size * term_count(checkpoints_)).data(),
                               term_count(checkpoints_), size, size};
  for_each_on_host("komet::block::terms", size, [&](Index position) {
    const VectorSums& own = sums[position] = sums_of(order_.loaded_at(position));
    terms(ScreenTerms::sign, position) = static_cast<float>(own.sign);
    terms(ScreenTerms::present, position) = static_cast<float>(own.present);
    terms(ScreenTerms::low_factor, position) = static_cast<float>(own.factor[0]);
    terms(ScreenTerms::high_factor, position) = static_cast<float>(own.factor[1]);

    for (int stop = 1; stop < checkpoints_.count; ++stop) {
      const std::int32_t* const rest = counts(order_.loaded_at(position), stop);
      const Index samples = job_.samples - checkpoints_.edge(stop) * calls_per_word;
      const Index sum = rest[highs] - rest[lows];
      const Index spread = (rest[highs] + rest[lows]) * samples - sum * sum;
      terms(ScreenTerms::along(stop), position) =
          static_cast<float>(static_cast<double>(sum) / std::sqrt(samples));
      terms(ScreenTerms::across(stop), position) = static_cast<float>(std::sqrt(spread) / std::sqrt(samples));
    }
  });
  for (const VectorSums& own : sums) {
    most_missing_ = std::max(most_missing_, job_.samples - own.present);
    weightless_ += job_.samples - own.weight;
    has_neutral_ = has_neutral_ || own.weight < own.present;
  }
}

CallStrip CallBlock::strip(Range positions) const {
  return {
      .numbers = order_.numbers() + positions.begin,
      .calls = {calls_.data() + positions.begin * job_.length, positions.size(), job_.length, job_.length},
      .sums = sums_.data() + positions.begin,
      .terms = {
          {terms_.data() + positions.begin, term_count(checkpoints_), positions.size(), vectors_.size()}},
      .kept = kept_.get()};
}

CallEnvelope CallBlock::envelope(Index position) const {
  const Index loaded = order_.loaded_at(position);
  return {sums_of(loaded), counts(loaded)[lows] + counts(loaded)[highs]};
}

}  // namespace komet::detail
