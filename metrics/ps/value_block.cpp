#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/error.hpp>
#include <komet/metrics/ps/value_block.hpp>

namespace komet::detail {
namespace {

template <class Real>
void check_values(std::span<const Real> values, Index vector, Index first_sample) {
  const auto is_valid = [](Real value) {
    return (int{value >= 0} & int{value <= std::numeric_limits<Real>::max()}) != 0;
  };
  // Counting vectorizes, and searching does not.
  if (std::ranges::count_if(values, is_valid) == std::ssize(values)) return;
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
  return is_whole(values[0]) && std::ranges::count_if(values, is_whole) == std::ssize(values);
}

/// A capped value alone is larger than any screen's limit.
float round_to_float(double value) {
  return static_cast<float>(std::min<double>(value, std::numeric_limits<float>::max()));
}

}  // namespace

template <class Real>
ValueBlock<Real>::ValueBlock(const JobContext& job, Range vectors)
    : job_(job),
      vectors_(vectors),
      checkpoints_(checkpoints(job)),
      order_(job, vectors),
      totals_(vectors.size() * (checkpoints_.count + 1)),
      values_(allocate<Real>("komet::block::values", vectors.size() * job.length)),
      rounded_(allocate<float>("komet::block::rounded", is_single ? 0 : vectors.size() * job.length)),
      sums_(allocate<ValueSums>("komet::block::sums", vectors.size())),
      terms_(allocate<float>("komet::block::terms", vectors.size() * checkpoints_.count)) {}

template <class Real>
Index ValueBlock<Real>::bytes_per_vector(const JobContext& job) {
  return static_cast<Index>(
      job.length * (sizeof(Real) + (is_single ? 0 : sizeof(float))) + sizeof(ValueSums) +
      (checkpoints(job).count + 1) * (sizeof(float) + sizeof(double)) + BlockOrder::bytes_per_vector);
}

template <class Real>
void ValueBlock<Real>::load(Range vectors, Uploader& uploader) {
  const Index offset = vectors.begin - vectors_.begin;
  const Index length = job_.length;
  const std::span<Real> values = uploader.stage(values_.data() + offset * length, vectors.size() * length);
  const std::span<float> rounded =
      is_single ? std::span<float>()
                : uploader.stage(rounded_.data() + offset * length, vectors.size() * length);
  job_.exchange.read(vectors, std::as_writable_bytes(values));

  for_each_on_host("komet::block::sum_values", vectors.size(), [&](Index vector) {
    const std::span<const Real> own = values.subspan(vector * length, length);
    check_values(own, vectors.begin + vector, job_.own_samples.begin);
    double* const sums = &totals_[(offset + vector) * (checkpoints_.count + 1)];
    double rest = 0;
    for (int stop = checkpoints_.count; stop > 1; --stop) {
      sums[stop - 1] = rest +=
          sum_values(own.subspan(checkpoints_.before(stop).begin, checkpoints_.before(stop).size()));
    }
    sums[0] = sum_values(own);
    sums[checkpoints_.count] = sums[0] <= 0x1p24 && are_whole(own) ? 0 : 1;
    if (!is_single) std::ranges::transform(own, &rounded[vector * length], round_to_float);
  });
}

template <class Real>
void ValueBlock<Real>::finish(Uploader& uploader) {
  job_.grid.fields().reduce(std::span(totals_), Reduction::sum);
  const Index size = vectors_.size();
  for (Index loaded = 0; loaded < size; ++loaded)
    check_sum(totals(loaded)[0], vectors_.begin + loaded, job_.way);
  order_.settle([&](Index loaded) { return totals(loaded)[0]; }, uploader);

  const std::span<ValueSums> sums = uploader.stage(sums_.data(), size);
  const std::span<float> terms = uploader.stage(terms_.data(), size * checkpoints_.count);
  for (Index position = 0; position < size; ++position) {
    const double* const own = totals(order_.loaded_at(position));
    sums[position] = sums_at(position);
    terms[position] = own[0] < least_float_sum ? 0 : static_cast<float>(std::min(own[0], largest_float_sum));
    for (int stop = 1; stop < checkpoints_.count; ++stop)
      terms[stop * size + position] = round_to_float(own[stop]);
  }
  uploader.send();
  uploader.hand_over();
  order_.arrange(matrix(values_));
  if (!is_single) order_.arrange(matrix(rounded_));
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
bool ValueBlock<Real>::has_counts(Range positions) const {
  for (Index position = positions.begin; position < positions.end; ++position) {
    const ValueSums sums = sums_at(position);
    if (sums.small_counts && sums.sum > 0) return true;
  }
  return false;
}

template <class Real>
ValueSums ValueBlock<Real>::sums_at(Index position) const {
  const double* const own = totals(order_.loaded_at(position));
  return {own[0], own[0] <= 0x1p24 && own[checkpoints_.count] == 0};
}

template class ValueBlock<float>;
template class ValueBlock<double>;

}  // namespace komet::detail
