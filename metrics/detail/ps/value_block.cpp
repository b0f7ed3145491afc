#include <algorithm>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/widest_vectors.hpp>
#include <komet/core/error.hpp>
#include <komet/metrics/detail/blocks/vector_memory.hpp>
#include <komet/metrics/detail/ps/value_block.hpp>

namespace komet::detail {
namespace {

/// Unlike `all_of`, it vectorizes.
template <class Real, class Test>
bool holds_for_all(std::span<const Real> values, const Test& test) {
  int fails = 0;
  for (const Real value : values) fails |= int{!test(value)};
  return fails == 0;
}

template <class Real>
void check_values(std::span<const Real> values, Index vector, Index first_sample) {
  const auto is_valid = [](Real value) {
    return (int{value >= 0} & int{value <= std::numeric_limits<Real>::max()}) != 0;
  };
  if (with_widest_vectors([&] { return holds_for_all(values, is_valid); })) return;
  const auto bad = std::ranges::find_if_not(values, is_valid);
  throw Error(
      fmt::format("vector {}, sample {} (counting from 0): PS needs finite values of 0 or more, not {}",
                  vector, first_sample + (bad - values.begin()), *bad));
}

void check_sum(double sum, Index vector, int way) {
  if (sum <= std::numeric_limits<double>::max() / (way == 2 ? 2 : 4)) return;
  throw Error(
      fmt::format("vector {} (counting from 0): its values are too large to add up; divide the whole "
                  "input by one number, which leaves PS unchanged",
                  vector));
}

template <class Real>
double sum_values(std::span<const Real> values) {
  return sum_overlap(std::array{values.data(), values.data()}, std::ssize(values));
}

/// For values of at most 2^24.
template <class Real>
bool are_whole(std::span<const Real> values) {
  const auto is_whole = [](Real value) {
    return static_cast<Real>(static_cast<std::int32_t>(value)) == value;
  };
  return is_whole(values[0]) && holds_for_all(values, is_whole);
}

template <class Real>
void total_values(std::span<const Real> values, const Checkpoints& stops, double* totals) {
  double rest = 0;
  for (int stop = stops.count; stop > 1; --stop) {
    rest += sum_values(values.subspan(stops.before(stop).begin, stops.before(stop).size()));
    totals[stop - 1] = rest;
  }
  totals[0] = sum_values(values);
  totals[stops.count] = totals[0] <= 0x1p24 && are_whole(values) ? 0 : 1;
}

/// A capped value alone is larger than any screen's limit.
constexpr float round_to_float(double value) {
  return static_cast<float>(lesser<double>(value, std::numeric_limits<float>::max()));
}

void round_values(const ExecutionSpace& space, const double* values, float* rounded, Index count) {
  Kokkos::parallel_for(
      "komet::block::round", RangePolicy(space, 0, count),
      KOKKOS_LAMBDA(Index number) { rounded[number] = round_to_float(values[number]); });
}

}  // namespace

template <class Real>
ValueBlock<Real>::ValueBlock(const ExecutionSpace& space, const JobFacts& job, Range vectors)
    : space_(space),
      job_(job),
      vectors_(vectors),
      checkpoints_(checkpoints(job)),
      order_(space, vectors, job),
      envelopes_(job.sorts_blocks(), vectors.size()),
      totals_(std::make_unique_for_overwrite<double[]>(vectors.size() * (checkpoints_.count + 1))),
      counts_before_(vectors.size() + 1),
      values_(allocate_vectors<Real>("komet::block::values", vectors.size() * job.length)),
      rounded_(allocate_vectors<float>("komet::block::rounded", is_single ? 0 : vectors.size() * job.length)),
      sums_(allocate<ValueSums>("komet::block::sums", vectors.size())),
      terms_(allocate<float>("komet::block::terms", vectors.size() * checkpoints_.count)) {}

template <class Real>
Index ValueBlock<Real>::bytes_per_vector(const JobFacts& job) {
  return static_cast<Index>(
      job.length * (sizeof(Real) + (is_single ? 0 : sizeof(float))) + sizeof(ValueSums) +
      (checkpoints(job).count + 1) * (sizeof(float) + sizeof(double)) + sizeof(std::uint32_t) +
      BlockOrder::bytes_per_vector + BlockEnvelopes<ValueEnvelope>::bytes_per_vector(job.sorts_blocks()));
}

template <class Real>
Summaries::Rule ValueBlock<Real>::summary_rule(const JobFacts& job) {
  const Checkpoints stops = checkpoints(job);
  const Index first_sample = job.own_samples.begin;
  return {.bytes = Index{sizeof(double)} * (stops.count + 1),
          .make = [stops, first_sample](Index vector, const std::byte* bytes, std::byte* summary) {
            const std::span<const Real> values(reinterpret_cast<const Real*>(bytes), stops.length);
            check_values(values, vector, first_sample);
            with_widest_vectors([&] { total_values(values, stops, reinterpret_cast<double*>(summary)); });
          }};
}

template <class Real>
void ValueBlock<Real>::load(Range vectors, Exchange& exchange, Uploader& uploader) {
  const Index offset = vectors.begin - vectors_.begin;
  const Index each = checkpoints_.count + 1;
  const std::span<Real> values =
      uploader.stage(values_.get() + offset * job_.length, vectors.size() * job_.length);
  exchange.read(vectors, std::as_writable_bytes(values),
                std::as_writable_bytes(std::span(&totals_[offset * each], vectors.size() * each)));
}

template <class Real>
void ValueBlock<Real>::finish(Ranks& fields, Uploader& uploader) {
  const Index size = vectors_.size();
  fields.reduce(std::span(totals_.get(), size * (checkpoints_.count + 1)), Reduction::sum);
  for_each_on_host("komet::block::check_sums", size,
                   [&](Index loaded) { check_sum(totals(loaded)[0], vectors_.begin + loaded, job_.way); });
  order_.settle([&](Index loaded) { return totals(loaded)[0]; }, uploader);

  const std::span<ValueSums> sums = uploader.stage(sums_.data(), size);
  const std::span<float> terms = uploader.stage(terms_.data(), size * checkpoints_.count);
  for_each_on_host("komet::block::terms", size, [&](Index position) {
    const double* const own = totals(order_.loaded_at(position));
    sums[position] = sums_at(position);
    counts_before_[position + 1] = sums[position].small_counts && own[0] > 0 ? 1 : 0;
    terms[position] = own[0] < least_float_sum ? 0 : static_cast<float>(lesser(own[0], largest_float_sum));
    for (int stop = 1; stop < checkpoints_.count; ++stop)
      terms[stop * size + position] = round_to_float(own[stop]);
  });
  std::partial_sum(counts_before_.begin(), counts_before_.end(), counts_before_.begin());
  envelopes_.stage(order_, [&](Index position) { return envelope(position); }, uploader);
  uploader.send();
  uploader.hand_over();
  order_.arrange(matrix(values_));
  if constexpr (!is_single) round_values(space_, values_.get(), rounded_.get(), size * job_.length);
}

template <class Real>
ValueStrip<Real> ValueBlock<Real>::strip(Range positions) const {
  ValueStrip<Real> strip{
      .numbers = order_.numbers() + positions.begin,
      .values = matrix(values_).row_slice(positions).as_const(),
      .rounded = {},
      .sums = sums_.data() + positions.begin,
      .terms = {terms_.data() + positions.begin, checkpoints_.count, positions.size(), vectors_.size()}};
  if constexpr (is_single) {
    strip.rounded = strip.values;
  } else {
    strip.rounded = matrix(rounded_).row_slice(positions).as_const();
  }
  return strip;
}

template <class Real>
Index ValueBlock<Real>::others_than_counts(Range positions) const {
  Index others = 0;
  for (Index position = positions.begin; position < positions.end; ++position)
    others += Index{!sums_at(position).small_counts};
  return others;
}

template <class Real>
ValueSums ValueBlock<Real>::sums_at(Index position) const {
  const double* const own = totals(order_.loaded_at(position));
  return {own[0], own[0] <= 0x1p24 && own[checkpoints_.count] == 0};
}

template class ValueBlock<float>;
template class ValueBlock<double>;

}  // namespace komet::detail
