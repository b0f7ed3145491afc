#include <algorithm>
#include <array>
#include <optional>

#include <nlohmann/json.hpp>

#include <komet/analysis/detail/fdr_text.hpp>
#include <komet/core/machine.hpp>
#include <komet/run/detail/search_run.hpp>

namespace komet::detail {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// With --fdr, the threshold that it chose, if that is one on the value for all rows.
std::vector<double> thresholds_of(const SearchRun& run) {
  if (!run.search.fdr.target) return run.selection.thresholds;
  const Calibration& calibration = run.outcome.fdr->calibration;
  if (calibration.on_score() || calibration.classes.size() != 1) return {};
  const FdrClass& rates = calibration.classes.front();
  return {rates.used.value_or(rates.rows.back()).threshold};
}

Json settings_json(const SearchRun& run) {
  Json settings{{"metric", run.data.metric().name},
                {"way", run.search.way},
                {"threshold", thresholds_of(run)},
                {"top", or_null(run.selection.top)},
                {"precision", run.data.request.double_precision ? "double" : "single"}};
  if (const auto constants = constants_of(run.metric)) {
    settings["multiplier"] = constants->multiplier;
    settings["param"] = constants->param;
  }
  if (run.data.metric().vectors == VectorKind::ranks) {
    settings["quantile"] = run.data.request.quantiles.share;
    settings["middle"] = komet::name_of(run.outcome.middle);
    settings["normalize"] = run.data.is_scaled() ? "depth" : "none";
  }
  if (run.data.metric().statistic == Statistic::correlation) {
    settings["covariates"] = run.outcome.covariates;
    const Index components = run.search.adjustment.components;
    settings["pcs"] = components > 0 ? Json(components) : Json();
  }
  settings["prune"] = run.tuning.prune;
  settings["overlap"] = run.tuning.overlap;
  settings["memory"] = run.outcome.memory;
  settings["max_output"] = or_null(run.output.max_output);
  return settings;
}

Json filters_json(const SearchRun& run) {
  const Filters& filters = run.data.request.reading.filters;
  const auto file = [](const std::filesystem::path& path) {
    return path.empty() ? Json() : Json(path.native());
  };
  Json all = Json::object();
  all["pass_only"] = filters.pass_only;
  all["extract"] = file(filters.extract);
  all["exclude"] = file(filters.exclude);
  all["chr"] = filters.chromosomes;
  all["from_bp"] = or_null(filters.from_bp);
  all["to_bp"] = or_null(filters.to_bp);
  all["snps_only"] = filters.snps_only;
  all["keep"] = file(filters.keep);
  all["remove"] = file(filters.remove);
  all["mind"] = or_null(filters.mind);
  all["min_sample_prevalence"] = or_null(filters.sample_prevalence);
  all["geno"] = or_null(filters.geno);
  all["min_prevalence"] = or_null(filters.prevalence);
  all["min_row_prevalence"] = or_null(filters.row_prevalence);
  all["min_column_prevalence"] = or_null(filters.column_prevalence);
  all["hwe"] = or_null(filters.hwe);
  all["maf"] = or_null(filters.maf);
  all["nonfounders"] = filters.nonfounders;
  all["min_shared"] = run.selection.least_shared;
  all["min_distance"] = run.search.pair_filters.min_distance;
  all["window"] = or_null(run.search.pair_filters.window);
  all["inter_chr"] = run.search.pair_filters.inter_chr;
  all["between"] = file(run.search.pair_filters.between);
  return all;
}

Json input_json(const SearchRun& run) {
  const InputOptions& reading = run.data.request.reading;
  Json notes = Json::object();
  for (const InputNote& note : run.outcome.input.notes) notes[note.key] = note.count;
  return {{"path", run.data.request.path.native()},
          {"further_paths",
           std::vector<std::string>(reading.further_inputs.begin(), reading.further_inputs.end())},
          {"vectors", run.data.vectors},
          {"samples", run.data.samples},
          {"first_vector", run.outcome.input.vectors.first},
          {"last_vector", run.outcome.input.vectors.last},
          {"first_sample", run.outcome.input.samples.first},
          {"last_sample", run.outcome.input.samples.last},
          {"notes", notes},
          {"transpose", reading.transpose},
          {"half_calls_as_haploid", reading.half_calls_as_haploid},
          {"polyploid_as_missing", reading.polyploid_as_missing},
          {"gt_as_written", reading.gt_as_written},
          {"na_as_zero", reading.na_as_zero},
          {"delimiter", reading.delimiter ? Json(std::string(1, *reading.delimiter)) : Json()},
          {"decimal_comma", reading.decimal_comma},
          {"skip_lines", reading.skip_lines},
          {"header", or_null(reading.header)},
          {"row_labels", or_null(reading.row_labels)},
          {"drop_columns", reading.drop_columns},
          {"decimal_point", reading.decimal_point},
          {"drop_rows", reading.drop_rows},
          {"label_column", reading.label_column},
          {"last_column", reading.last_column},
          {"as_data", reading.as_data},
          {"rank", reading.rank},
          {"measure", reading.measure},
          {"list_column", reading.list_column},
          {"proportions", reading.proportions},
          {"filters", filters_json(run)}};
}

/// The rate of all the rows that are kept, and that of each class of distance.
Json fdr_json(const SearchRun& run) {
  if (!run.outcome.fdr) return {};
  const FdrOutcome& fdr = *run.outcome.fdr;
  Json classes = Json::array();
  std::optional<FdrRow> all;
  double false_rows = 0;
  for (const FdrClass& rates : fdr.calibration.classes) {
    const std::optional<FdrRow>& used = rates.used;
    classes.push_back({{"class", name_of(rates.distance)},
                       {"threshold", used ? Json(used->threshold) : Json()},
                       {"rows", used ? used->real : 0},
                       {"expected_false", used ? Json(used->expected_false) : Json()},
                       {"false_discovery_rate", used ? Json(used->fdr) : Json()}});
    if (!used) continue;
    false_rows += used->fdr * static_cast<double>(used->real);
    all = !all ? *used
               : FdrRow{0, all->real + used->real, all->expected_false + used->expected_false,
                        false_rows / static_cast<double>(all->real + used->real)};
  }
  constexpr std::array bases{"none", "groups", "depth", "groups and depth", "ancestry"};
  return {{"target", or_null(run.search.fdr.target)},
          {"permutations", fdr.permutations.rounds},
          {"seed", fdr.permutations.seed},
          {"groups", fdr.groups.empty() ? Json() : Json(fdr.groups)},
          {"strata",
           {{"basis", bases[static_cast<int>(fdr.strata.basis)]},
            {"count", fdr.strata.count},
            {"components", fdr.strata.components}}},
          {"measure", fdr.calibration.on_score() ? "score" : "value"},
          {"expected_false", all ? Json(all->expected_false) : Json()},
          {"false_discovery_rate", all ? Json(all->fdr) : Json()},
          {"classes", classes}};
}

Json interaction_json(const SearchRun& run) {
  if (!run.outcome.interactions) return {};
  const InteractionOutcome& tests = *run.outcome.interactions;
  const bool counts_all =
      !run.selection.top && (!run.outcome.store || run.outcome.store->done_now == run.outcome.store->units);
  return {{"cases", tests.cases},
          {"controls", tests.controls},
          {"tests", tests.tests},
          {"max_p", or_null(tests.max_p)},
          {"bonferroni", tests.is_bonferroni},
          {"keep_linked", run.selection.interactions.keeps_linked},
          {"keep_sparse", run.selection.interactions.keeps_sparse},
          {"linked", counts_all ? Json(run.outcome.summary.linked) : Json()},
          {"sparse", counts_all ? Json(run.outcome.summary.sparse) : Json()},
          {"inflation", or_null(tests.inflation)},
          {"shuffled_inflation", or_null(tests.shuffled_inflation)},
          {"sampled_pairs", tests.sampled_pairs},
          {"quantiles", tests.quantiles}};
}

Json store_json(const SearchRun& run) {
  if (!run.outcome.store) return {};
  const Phase phase = run.output.phase.value_or(Phase());
  return {{"phase", phase.number},
          {"phases", phase.count},
          {"units", run.outcome.store->units},
          {"units_done_before", run.outcome.store->done_before},
          {"units_done_now", run.outcome.store->done_now}};
}

}  // namespace

std::string report_text(const SearchRun& run) {
  const Summary& summary = run.outcome.summary;
  const Json report{{"version", KOMET_VERSION},
                    {"settings", settings_json(run)},
                    {"input", input_json(run)},
                    {"output", {{"path", run.output.path.native()}, {"bytes", run.outcome.bytes_written}}},
                    {"fdr", fdr_json(run)},
                    {"interaction", interaction_json(run)},
                    {"store", store_json(run)},
                    {"backend", this_build().backend},
                    {"kernel", summary.kernel},
                    {"layout", komet::name_of(summary.layout)},
                    {"threads", run.outcome.threads},
                    {"ranks", run.outcome.ranks()},
                    {"grid", {summary.grid.vectors, summary.grid.fields, summary.grid.replicas}},
                    {"counts",
                     {{"blocks", summary.blocks},
                      {run.search.way == 2 ? "pairs" : "triples", summary.compared},
                      {"undefined", summary.undefined},
                      {"rows", summary.records},
                      {"comparisons", run.outcome.comparisons()},
                      {"multiplied", summary.multiplied},
                      {"bytes_exchanged", summary.bytes_exchanged}}},
                    {"pruned_share", run.outcome.pruned_share()},
                    {"cut_in_tie", summary.cut_in_tie},
                    {"seconds",
                     {{"open", run.outcome.open_seconds},
                      {"read", summary.seconds.read},
                      {"multiply", summary.seconds.multiply},
                      {"select", summary.seconds.select},
                      {"wait", summary.seconds.wait},
                      {"write", summary.seconds.sink + run.outcome.write_seconds},
                      {"total", run.outcome.total_seconds}}},
                    {"comparisons_per_second", run.outcome.comparisons_per_second()},
                    {"peak_memory_bytes", std::ranges::max(run.outcome.peak_memories)},
                    {"peak_memory_by_rank", run.outcome.peak_memories}};
  // A path is any bytes, but JSON is UTF-8.
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace komet::detail
