#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <komet/comm/detail/grid_choice.hpp>
#include <komet/io/detail/join/input_list.hpp>
#include <komet/io/detail/limits.hpp>
#include <komet/io/detail/output/defined_pairs.hpp>
#include <komet/io/detail/prepare/depths.hpp>
#include <komet/io/detail/read/npy.hpp>
#include <komet/io/text.hpp>
#include <komet/metrics/detail/driver/memory_plan.hpp>
#include <komet/run/detail/search_run.hpp>

namespace komet::detail {
namespace {

struct Sizes {
  Index vectors;
  Index samples;
};

/// One thing that must fit.
struct Need {
  bool is_met;
  double enough;  ///< A `--memory` that meets it. Any that is asked for gives the search at least half.
  std::string what;
  const char* other_way = "";
};

Index value_bytes(const SearchRun& run) { return run.data.request.double_precision ? 8 : 4; }

/// As it is read, and travels between ranks.
Index vector_bytes(const SearchRun& run, Index samples) {
  return vector_size(run.data.metric(), run.data.request.double_precision, samples);
}

/// What is held beside the blocks while they are read.
Index reader_bytes(const SearchRun& run, Sizes sizes) {
  Index each = 0;
  if (has_two_axes(run.data.format)) {
    if (run.data.metric().vectors == VectorKind::genotypes) each += 4;
    // Ranking has a vector's values as read and twice more; and perhaps the depths, and the values
    // scaled by those.
    if (run.data.metric().vectors == VectorKind::ranks)
      each += sizes.vectors < least_counted_vectors ? 24 : 40;
    // The samples that are left, their runs, and the vector that they are picked from.
    if (run.data.request.reading.filters != Filters()) each += 40;
  }
  // The strata, in the settings and in the shuffles.
  if (run.shuffles()) each += 40;
  // Each covariate as it is given, and twice on its way into a basis. The masks that split cases from
  // controls.
  if (const Ld* const ld = std::get_if<Ld>(&run.metric)) each += 24 * std::ssize(ld->covariates);
  if (std::holds_alternative<Epistasis>(run.metric)) each += 6;
  return each * sizes.samples;
}

/// Choosing strata comes before the search. Ancestry has two bases of 16 floats, and then as many doubles.
Index strata_bytes(const SearchRun& run, Index samples) {
  if (!run.shuffles() || run.search.fdr.across_all) return 0;
  if (run.data.metric().vectors != VectorKind::genotypes) return 64 * samples;
  return run.search.fdr.groups.path.empty() ? 256 * samples : 0;
}

Index block_bytes(const SearchRun& run, Sizes sizes, const Grid& grid) {
  const Index plain = divide_up(vector_bytes(run, sizes.samples), grid.fields);
  // Doubles are held as floats too.
  const Index held = run.data.request.double_precision ? plain + plain / 2 : plain;
  const Index block = std::min(smallest_block, sizes.vectors);
  const Index travelling = grid.vectors > 1 ? travelling_blocks * block : 0;
  const Index folded = run.search.way == 3 ? smallest_block : 0;
  return std::min((run.search.way + 1) * block, sizes.vectors) * held + (travelling + folded) * plain;
}

/// 0 for a modest one, which is allowed under any budget.
double ranking_bytes(const SearchRun& run, Index vectors) {
  if (!run.selection.top) return 0;
  const double rows =
      std::ldexp(tuples_among(vectors, run.search.way), run.data.metric().has_cells ? run.search.way : 0);
  const double bytes = bytes_per_ranked_record * std::min(rows, static_cast<double>(*run.selection.top));
  return bytes > modest_ranking_bytes ? bytes : 0;
}

/// For blocks and the reader. Ranked rows are not sorted, which leaves that share free.
Index room_of(const SearchRun& run) {
  return run.data.budget.search + (run.selection.top ? run.data.budget.sort : 0);
}

std::vector<Need> needs_of(const SearchRun& run, Sizes sizes) {
  const int ranks = run.ranks.size();
  const Index reader = reader_bytes(run, sizes);
  const auto for_samples = [&](const Grid& grid) {
    return static_cast<double>(
        beyond_allowance(reader + std::max(block_bytes(run, sizes, grid), strata_bytes(run, sizes.samples))));
  };
  if (run.tuning.grid) check_grid(*run.tuning.grid, ranks);
  const double now = for_samples(run.tuning.grid.value_or(
      choose_grid(ranks, sizes.vectors, vector_bytes(run, sizes.samples), run.data.budget.search)));
  // With more memory, the ranks might no longer divide the samples.
  const double at_most = for_samples(run.tuning.grid.value_or(Grid{.vectors = ranks}));
  const auto search = static_cast<double>(run.data.budget.search);

  std::vector<Need> needs{{now <= static_cast<double>(room_of(run)), 2 * at_most,
                           fmt::format("vectors of {} samples", count_text(sizes.samples))}};
  // A ranking may have half of the search's share.
  if (const double ranking = ranking_bytes(run, sizes.vectors); ranking > 0) {
    needs.push_back({2 * ranking + now <= search, 2 * (2 * ranking + at_most),
                     fmt::format("--top {}", *run.selection.top),
                     "select with --threshold alone, which needs no ranking"});
  }
  // A matrix takes the quarter of the rows that would be sorted.
  if (run.output.matrix) {
    const double bytes = 4 * tuples_among(sizes.vectors, 2) * static_cast<double>(value_bytes(run));
    needs.push_back({bytes <= static_cast<double>(run.data.budget.total), bytes,
                     fmt::format("a matrix of {} vectors", count_text(sizes.vectors)),
                     "leave out --matrix to get a row for each pair"});
  }
  return needs;
}

void check(const SearchRun& run, Sizes sizes) {
  const std::vector<Need> needs = needs_of(run, sizes);
  const auto unmet = std::ranges::find(needs, false, &Need::is_met);
  if (unmet == needs.end()) return;
  const double enough = std::ranges::max_element(needs, {}, &Need::enough)->enough;
  refuse_memory(unmet->what, run.data.budget.total, enough, unmet->other_way);
}

}  // namespace

void check_memory_ahead(const SearchRun& run) {
  const InputOptions& reading = run.data.request.reading;
  // Filters may leave much less than the headers say.
  if (run.data.format != Format::npy || reading.filters != Filters()) return;
  Sizes sizes{0, 0};
  for (const std::filesystem::path& file : inputs_of(run.data.request.path, reading)) {
    if (file == "-" || (reading.format ? *reading.format : format_of(file)) != Format::npy) return;
    const Matrix array = open_npy(file, false).matrix;
    const Sizes own = reading.transpose ? Sizes{array.columns, array.rows} : Sizes{array.rows, array.columns};
    check_dimensions(array.name, own.vectors, own.samples);
    // Opening them refuses that.
    if (sizes.vectors > 0 && own.samples != sizes.samples) return;
    sizes = {sizes.vectors + own.vectors, own.samples};
  }
  check(run, sizes);
}

Index memory_for_search(const SearchRun& run) {
  const Sizes sizes{run.data.vectors, run.data.samples};
  check(run, sizes);
  return std::clamp<Index>(room_of(run) - beyond_allowance(reader_bytes(run, sizes)), 1,
                           run.data.budget.search);
}

}  // namespace komet::detail
