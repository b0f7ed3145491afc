#include "counted_job.hpp"

#include <memory>
#include <utility>

#include <komet/metrics/detail/driver/job.hpp>

namespace komet::test {
namespace {

template <class Element>
class CountingSource final : public BlockSource<Element> {
 public:
  CountingSource(const BlockSource<Element>& source, CountedOutcome& counts)
      : source_(source), counts_(counts) {
    counts.times_read.resize(source.vector_count());
  }

  [[nodiscard]] Index vector_count() const override { return source_.vector_count(); }
  [[nodiscard]] Index sample_count() const override { return source_.sample_count(); }
  void read(Range vectors, std::span<Element> block) const override {
    counts_.reads.push_back(vectors);
    for (Index vector = vectors.begin; vector < vectors.end; ++vector) ++counts_.times_read[vector];
    source_.read(vectors, block);
  }

 private:
  const BlockSource<Element>& source_;
  CountedOutcome& counts_;
};

template <class Product>
class SmallTiles final : public detail::Kernel<Product> {
 public:
  using Operand = typename Product::Operand;

  explicit SmallTiles(std::unique_ptr<detail::Kernel<Product>> kernel) : kernel_(std::move(kernel)) {}

  [[nodiscard]] detail::KernelShape shape() const override {
    detail::KernelShape shape = kernel_->shape();
    shape.rows = shape.columns = card_tile;
    return shape;
  }
  void accumulate(const Operand& rows, const Operand& columns,
                  const detail::Tile<typename Product::Sum>& tile) override {
    kernel_->accumulate(rows, columns, tile);
  }
  [[nodiscard]] Index additions(Index length) const override { return kernel_->additions(length); }

 private:
  std::unique_ptr<detail::Kernel<Product>> kernel_;
};

template <class Product>
detail::KernelFactory<Product> with_small_tiles(const detail::KernelFactory<Product>& factory) {
  return [factory](const detail::ExecutionSpace& space, Layout layout) {
    return std::make_unique<SmallTiles<Product>>(factory(space, layout));
  };
}

}  // namespace

template <class Sample, class Metric>
CountedOutcome run_counted(const Vectors<Sample>& vectors, const Metric& metric, const Selection& selection,
                           const Tuning& tuning, const JobForm& form) {
  const auto elements = flatten(vectors);
  using Element = typename decltype(elements)::value_type;
  CountedOutcome counted;
  const MemorySource<Element> memory(elements, std::ssize(vectors), std::ssize(vectors.at(0)));
  const CountingSource<Element> counting(memory, counted);
  const BlockSource<Element>& source = counting;

  detail::KernelEntry kernel = detail::portable_kernel();
  if (form.as_on_card) {
    kernel.calls = with_small_tiles(kernel.calls);
    kernel.minima = with_small_tiles(kernel.minima);
    kernel.step_words = 1;
  }
  tuning.communicator.ranks().together([&] {
    detail::Job job(detail::ExecutionSpace(), form.way, source, metric, selection, tuning, kernel);
    if (form.as_on_card) job.plan_as_on_card();
    counted.outcome = gather(selection, [&](const ResultSink& sink) { return job.run(sink, form.list); });
    counted.summarised = job.vectors_summarised();
    counted.uploaded = job.vectors_uploaded();
  });
  return counted;
}

template CountedOutcome run_counted(const Vectors<Call>&, const Ccc&, const Selection&, const Tuning&,
                                    const JobForm&);
template CountedOutcome run_counted(const Vectors<Call>&, const Duo&, const Selection&, const Tuning&,
                                    const JobForm&);
template CountedOutcome run_counted(const Vectors<float>&, const Ps&, const Selection&, const Tuning&,
                                    const JobForm&);
template CountedOutcome run_counted(const Vectors<double>&, const Ps&, const Selection&, const Tuning&,
                                    const JobForm&);

}  // namespace komet::test
