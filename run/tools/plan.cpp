#include <algorithm>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/metrics/detail/driver/cost_model.hpp>
#include <komet/metrics/detail/driver/memory_plan.hpp>
#include <komet/run/detail/budget.hpp>
#include <komet/run/tools/plan.hpp>

namespace komet {

Plan plan_job(const PlanRequest& request) {
  const auto is_rate = [](double rate) { return rate > 0; };
  if (request.way != 2 && request.way != 3)
    throw UsageError(fmt::format("--way {}: give 2 or 3", request.way));
  if (const MetricInfo& metric = info_of(request.metric); request.way == 3 && !metric.has_triples())
    throw UsageError(fmt::format("komet {} compares only pairs; leave out --way 3", metric.name));
  if (request.vectors < request.way || request.samples < 1 || !is_rate(request.comparisons_per_second)) {
    throw UsageError(
        fmt::format("give --vectors ({} or more), --samples and --rate; the summary of a short run on one "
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
  const detail::ModelMachine machine{
      request.ranks, detail::divide_memory(request.memory, request.ranks).search,
      request.comparisons_per_second, request.link_bytes_per_second, request.read_bytes_per_second};
  return {job.blocks, static_cast<double>(job.vectors) * static_cast<double>(job.vector_bytes),
          detail::forecast(job, machine, request.grid), detail::best_forecast(job, machine)};
}

}  // namespace komet
