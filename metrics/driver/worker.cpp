#include <algorithm>
#include <memory>
#include <utility>

#include <komet/metrics/driver/worker.hpp>

namespace komet::detail {

Worker::Worker(const JobContext& job, const MemoryPlan& plan, BlockLoader& blocks, Collector& collector,
               StageClock& clock, Summary& summary, std::function<void(Index)> progress)
    : job_(job),
      plan_(plan),
      blocks_(blocks),
      collector_(collector),
      clock_(clock),
      summary_(summary),
      progress_(std::move(progress)),
      downloader_(job.space),
      uploader_(job.space) {}

double Worker::agree_on_floor() const {
  return job_.selection.top ? job_.grid.fields().reduced(collector_.floor(), Reduction::most)
                            : collector_.floor();
}

void Worker::multiply(const std::function<void()>& queue_product) {
  // A device multiplies while the last records come down and the next vectors go up.
  clock_.time(summary_.seconds.multiply, [&] {
    job_.exchange.keep_moving_during(queue_product);
    collector_.deliver();
    clock_.time(summary_.seconds.read, [&] {
      job_.grid.world().poll();
      blocks_.load_ahead(step_tuples_done_ + plan_.tile_rows * plan_.tile_columns);
    });
    space().fence();
  });
}

template <Number T>
void Worker::add_across_fields(MatrixRef<T> sums) {
  if (!job_.divides_samples()) return;
  Ranks& fields = job_.grid.fields();
  const Index count = sums.rows * sums.stride;
  // Through the host even where MPI reaches the cards: Open MPI's non-blocking reductions do not.
  const std::span<const T> own = downloader_.start(sums.data, count);
  downloader_.wait();
  const std::span<T> total = uploader_.stage(sums.data, count);
  if (total.data() != own.data()) std::ranges::copy(own, total.begin());
  fields.reduce(total, Reduction::sum);
  uploader_.send();
  uploader_.hand_over();
  space().fence();
}

template void Worker::add_across_fields(MatrixRef<std::int32_t>);
template void Worker::add_across_fields(MatrixRef<float>);
template void Worker::add_across_fields(MatrixRef<double>);

void Worker::count_product(Index tuples, double share) {
  if (scores())
    summary_.multiplied += static_cast<double>(tuples) * static_cast<double>(job_.samples) * share;
}

void Worker::begin_step(const WorkUnit& step) {
  step_tuples_ = step.tuples();
  step_tuples_done_ = 0;
}

void Worker::advance(double share) {
  clock_.time(summary_.seconds.read, [&] { job_.grid.world().poll(); });
  step_tuples_done_ = static_cast<Index>(share * static_cast<double>(step_tuples_));
  if (share < 1) progress_(tuples_before_ + step_tuples_done_);
}

void Worker::end_step() {
  advance(1);
  progress_(tuples_before_ += step_tuples_);
}

}  // namespace komet::detail
