#include <algorithm>
#include <cmath>

#include <komet/comm/detail/grid_choice.hpp>
#include <komet/comm/detail/schedule.hpp>
#include <komet/metrics/detail/driver/cost_model.hpp>
#include <komet/metrics/detail/driver/memory_plan.hpp>

namespace komet::detail {
namespace {

constexpr Index sum_bytes = 4;

/// The driver's own plan, for a kernel of the usual shape. A run leaves an eighth of a card's memory free.
MemoryPlan plan_for(const ModelJob& job, const Grid& grid, Index part_bytes, const ModelMachine& machine) {
  const std::optional<Index>& card = machine.card_memory;
  JobOutline outline{};
  outline.bytes_per_vector = part_bytes;
  outline.records_per_tuple = 1;
  outline.kernel.tile_rows = outline.kernel.tile_columns = card ? 8192 : 2048;
  outline.kernel.bytes_per_sum = sum_bytes;
  return plan_memory({job.way, job.vectors, part_bytes, grid, 0, card.has_value()}, outline, {},
                     machine.memory, card ? std::min(machine.memory, *card / 8 * 7) : machine.memory);
}

constexpr double real(Index count) { return static_cast<double>(count); }

}  // namespace

Forecast forecast(const ModelJob& job, const ModelMachine& machine, std::optional<Grid> chosen) {
  const Grid grid =
      chosen ? *chosen : choose_grid(machine.ranks, job.vectors, job.vector_bytes, machine.memory);
  check_grid(grid, machine.ranks);
  const Index part_bytes = divide_up(job.vector_bytes, grid.fields);
  const MemoryPlan plan = plan_for(job, grid, part_bytes, machine);
  const Schedule schedule(job.way, job.vectors, job.blocks);
  const Index block = schedule.block(0).size();
  const Index pieces = divide_up(block, plan.block_vectors);

  Forecast model;
  model.grid = grid;
  model.units = schedule.unit_count();
  model.units_per_rank = divide_up(model.units, Index{grid.vectors} * grid.replicas);
  model.step_vectors = divide_up(block, pieces);
  double tuples = 1;
  for (int taken = 0; taken < job.way; ++taken) tuples *= real(job.vectors - taken) / (taken + 1);
  model.comparisons = tuples * real(job.samples);
  const double own_tuples = tuples * real(model.units_per_rank) / real(model.units);

  // A unit takes one new block, if the rank has room for all of the unit's. Otherwise each step takes one new
  // piece of a block, and so does each run of steps through a block's pieces.
  const double step_bytes = real(model.step_vectors) * real(part_bytes);
  const bool holds_unit = pieces == 1 || plan.held_vectors >= job.way * block + model.step_vectors;
  const double new_pieces =
      holds_unit ? real(pieces) : std::pow(real(pieces), job.way) * (1 + 1 / real(pieces));
  const double visited = real(model.units_per_rank) * new_pieces * step_bytes;
  const double held_bytes = real(std::min(plan.held_vectors, job.vectors)) * real(part_bytes);
  const double loaded = plan.held_vectors >= job.vectors ? std::min(visited, held_bytes) : visited;
  model.share_bytes = real(divide_up(job.vectors, grid.vectors)) * real(part_bytes);
  model.keeps_share = plan.keeps_own_share;
  // A rank that keeps nothing reads for others as much as they read for it. The fingerprint is one more pass.
  model.read_bytes = (model.keeps_share ? model.share_bytes : loaded) + model.share_bytes / grid.replicas;
  model.received_bytes = loaded * (grid.vectors - 1) / grid.vectors;
  model.summed_bytes = own_tuples * sum_bytes * 2 * (grid.fields - 1) / grid.fields;
  const double block_bytes =
      std::max((job.way + 1) * step_bytes, held_bytes) + (grid.vectors > 1 ? 3 * step_bytes : 0);
  model.memory_bytes = (model.keeps_share ? model.share_bytes : 0) + block_bytes +
                       real(plan.tile_rows * plan.tile_columns * sum_bytes);

  model.compare_seconds = own_tuples * real(job.samples) / grid.fields / machine.comparisons_per_second;
  model.read_seconds = model.read_bytes / machine.read_bytes_per_second;
  // Blocks travel while the rank works, but it stands still for the sums of tiles.
  const double travel_seconds = model.received_bytes / machine.link_bytes_per_second;
  model.wait_seconds = std::max(travel_seconds - model.compare_seconds - model.read_seconds, 0.0) +
                       model.summed_bytes / machine.link_bytes_per_second;
  return model;
}

Forecast best_forecast(const ModelJob& job, const ModelMachine& machine) {
  Forecast best = forecast(job, machine);
  for (int parts = machine.ranks; parts > 0; --parts) {
    if (machine.ranks % parts != 0) continue;
    for (int fields = 1, rest = machine.ranks / parts; fields <= rest; ++fields) {
      if (rest % fields != 0) continue;
      const Forecast other = forecast(job, machine, Grid{parts, fields, rest / fields});
      if (other.seconds() < best.seconds()) best = other;
    }
  }
  return best;
}

}  // namespace komet::detail
