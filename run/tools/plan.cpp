#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/output/defined_pairs.hpp>
#include <komet/io/detail/output/row_format.hpp>
#include <komet/io/detail/store/chunk_writer.hpp>
#include <komet/io/text.hpp>
#include <komet/metrics/detail/driver/cost_model.hpp>
#include <komet/metrics/detail/driver/memory_plan.hpp>
#include <komet/run/detail/budget.hpp>
#include <komet/run/detail/open_dataset.hpp>
#include <komet/run/run.hpp>
#include <komet/run/tools/plan.hpp>

namespace komet {
namespace {

/// Each rank that meets a vector stores its nearest so far after each block, and a later block changes fewer.
double candidates_per_row(const PlanRequest& job) {
  const auto blocks = static_cast<double>(std::min(*job.blocks, job.vectors));
  const double writers = std::clamp<double>(job.ranks, 1, std::max(blocks, 1.0));
  return writers * (1 + std::log(std::max(blocks / writers, 1.0)));
}

}  // namespace

Plan plan_job(const PlanRequest& request) {
  const auto is_rate = [](double rate) { return rate > 0; };
  if (request.way != 2 && request.way != 3)
    throw UsageError(fmt::format("--way {}: give 2 or 3", request.way));
  if (const MetricInfo& metric = info_of(request.metric); request.way == 3 && !metric.has_triples())
    throw UsageError(fmt::format("komet {} compares only pairs; leave out --way 3", metric.name));
  if (request.vectors < request.way || request.samples < 1 || !is_rate(request.comparisons_per_second)) {
    throw UsageError(fmt::format(
        "give an input, or --vectors ({} or more), --samples and --rate; the summary of a short run on one "
        "rank shows its rate",
        request.way));
  }
  if (request.ranks < 1 || request.blocks.value_or(1) < 1)
    throw UsageError("give --ranks and --blocks of 1 or more");
  if (!is_rate(request.link_bytes_per_second) || !is_rate(request.read_bytes_per_second))
    throw UsageError("give --link and --disk above 0");
  const detail::ModelJob job{
      request.way, request.vectors, request.samples,
      detail::vector_size(info_of(request.metric), request.double_precision, request.samples),
      std::min(request.blocks.value_or(detail::store_blocks(request.way, request.vectors)), request.vectors)};
  const detail::ModelMachine machine{request.ranks,
                                     detail::divide_memory(request.memory, request.ranks).search,
                                     request.comparisons_per_second,
                                     request.link_bytes_per_second,
                                     request.read_bytes_per_second,
                                     request.card_memory};
  return {job.blocks, static_cast<double>(job.vectors) * static_cast<double>(job.vector_bytes),
          detail::forecast(job, machine, request.grid), detail::best_forecast(job, machine)};
}

SearchPlan plan_search(const Dataset& data, const Search& search, const PlanRequest& request) {
  const detail::OpenDataset& input = data.state();
  if (input.vectors < search.way) {
    throw Error(
        fmt::format("{} gives {}, and so nothing to compare; loosen the filters, or give another input",
                    input.name(), counted(input.vectors, "vector")));
  }
  SearchPlan result{request, {}};
  PlanRequest& job = result.request;
  job.metric = input.request.metric;
  job.way = search.way;
  job.vectors = input.vectors;
  job.samples = input.samples;
  job.double_precision = input.request.double_precision;
  job.blocks =
      job.blocks.value_or(detail::store_blocks(job.way, job.vectors, search.pair_filters.window.has_value()));

  const bool lacks_rate = job.comparisons_per_second == 0;
  if (lacks_rate || !search.thresholds.empty() || search.top || search.neighbors) {
    Estimate& trial = result.trial.emplace(estimate(data, search));
    trial.bytes = (search.neighbors ? candidates_per_row(job) : 1) * trial.rows *
                  detail::usual_record_bytes(job.way, job.double_precision, detail::RateColumns::none);
    const detail::RowKind kind = detail::row_kind_of(input.metric(), job.double_precision);
    if (input.request.ranks.rank() == 0)
      result.text_bytes = trial.rows * detail::RowFormat(input.labels, kind, job.way).usual_row();
    // Of all the pairs or triples, so that the rate has in it what pruning and a window save.
    const double comparisons = detail::tuples_among(job.vectors, job.way) * static_cast<double>(job.samples);
    if (lacks_rate)
      job.comparisons_per_second = comparisons / std::max(trial.seconds * input.request.ranks.size(), 1e-6);
  }
  result.plan = plan_job(job);
  return result;
}

}  // namespace komet
