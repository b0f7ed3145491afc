#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/analysis/detail/distances.hpp>
#include <komet/comm/detail/schedule.hpp>
#include <komet/io/detail/results/ranking_file.hpp>
#include <komet/io/detail/store/chunk_writer.hpp>
#include <komet/io/detail/store/fingerprint.hpp>
#include <komet/io/detail/store/store.hpp>
#include <komet/metrics/detail/driver/memory_plan.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/detail/search_run.hpp>
#include <komet/run/detail/shared_store.hpp>

namespace komet::detail {
namespace {

template <class List>
std::uint32_t checksum_of_list(const List& list) {
  std::string bytes;
  for (const Index item : list) put_number(bytes, item);
  return checksum_of(bytes);
}

void add_test_settings(const SearchRun& run, std::map<std::string, std::string>& settings) {
  if (run.outcome.covariates > 0) {
    std::string bytes;
    for (const Covariate& covariate : std::get<Ld>(run.metric).covariates) {
      for (const double value : covariate.values) put_fixed(bytes, value);
    }
    settings["covariates"] = fmt::format("{} column{} ({:08x})", run.outcome.covariates,
                                         run.outcome.covariates == 1 ? "" : "s", checksum_of(bytes));
  }
  if (!run.outcome.interactions) return;
  const InteractionOutcome& tests = *run.outcome.interactions;
  std::string bytes;
  for (const Status status : std::get<Epistasis>(run.metric).status) put_fixed(bytes, status);
  settings["groups"] =
      fmt::format("{} cases, {} controls ({:08x})", tests.cases, tests.controls, checksum_of(bytes));
  settings["tests"] = fmt::to_string(tests.tests);
  if (tests.max_p) settings["max-p"] = fmt::to_string(*tests.max_p);
  if (run.selection.interactions.keeps_sparse) settings["keep-sparse"] = "given";
  if (run.selection.interactions.keeps_linked) settings["keep-linked"] = "given";
}

/// A setting must be left out where it changes nothing, or older stores would not resume. Most of those of
/// reading and filtering need no place: they show in the fingerprint and the labels.
std::map<std::string, std::string> settings_of(const SearchRun& run) {
  std::map<std::string, std::string> settings;
  if (const auto constants = constants_of(run.metric)) {
    settings["multiplier"] = fmt::to_string(constants->multiplier);
    settings["param"] = fmt::to_string(constants->param);
  }
  if (run.data.metric().vectors == VectorKind::ranks) {
    settings["quantile"] = fmt::to_string(run.data.request.quantiles.share);
    settings["middle"] = komet::name_of(run.outcome.middle);
    if (run.data.is_scaled()) settings["normalize"] = "depth";
    if (!run.data.traits.often_absent.empty()) settings["zeros"] = "low";
  }
  if (run.search.fdr.target) {
    const FdrOutcome& fdr = *run.outcome.fdr;
    settings["fdr"] = fmt::to_string(*run.search.fdr.target);
    settings["permutations"] = fmt::to_string(fdr.permutations.rounds);
    settings["seed"] = fmt::to_string(fdr.permutations.seed);
    settings["groups"] = fdr.strata.count == 1 ? "none"
                                               : fmt::format("{} strata ({:08x})", fdr.strata.count,
                                                             checksum_of_list(fdr.strata.of_sample));
    if (const Labels& labels = run.data.labels; !spots_for_classes(Atlas(labels)).is_literal) {
      settings["classes"] = fmt::format("places {:08x}", checksum_of_list(cuts_by_distance(labels).places));
    }
  }
  const Selection& selection = run.selection;
  if (!selection.thresholds.empty())
    settings["threshold"] = fmt::to_string(fmt::join(selection.thresholds, ","));
  if (selection.least_shared > 1) settings["min-shared"] = fmt::to_string(selection.least_shared);
  if (selection.neighbors) settings["neighbors"] = fmt::to_string(*selection.neighbors);
  if (selection.window)
    settings["window"] =
        fmt::format("{} (places {:08x})", *selection.window, checksum_of_list(selection.places));
  if (selection.least_distance > 0) {
    settings["min-distance"] =
        fmt::format("{} (places {:08x})", selection.least_distance, checksum_of_list(selection.places));
  }
  if (!selection.in_second_set.empty()) {
    settings["between"] = fmt::format("sets {:08x}", checksum_of_list(selection.in_second_set));
  }
  add_test_settings(run, settings);
  return settings;
}

std::uint64_t fingerprint_across_ranks(const SearchRun& run) {
  const Range part = share_of({0, run.data.vectors}, run.ranks.size(), run.ranks.rank());
  const auto read_part = [&](const auto& source) {
    return fingerprint_of(source, part, run.data.budget.input);
  };
  const std::uint64_t own =
      run.data.fingerprint_part ? *run.data.fingerprint_part : run.data.with_source(read_part);
  // In halves, since a signed sum must not overflow.
  std::array halves{static_cast<Index>(own >> 32), static_cast<Index>(own & 0xFFFF'FFFF)};
  run.ranks.reduce(std::span<Index>(halves), Reduction::sum);
  return (static_cast<std::uint64_t>(halves[0]) << 32) + static_cast<std::uint64_t>(halves[1]);
}

Manifest establish_job(SearchRun& run, SharedStore& store) {
  const Index vectors = run.data.vectors;
  const Index usual = store.earlier()
                          ? store.earlier()->blocks
                          : store_blocks(run.search.way, vectors, run.selection.window.has_value());
  const Schedule schedule(run.search.way, vectors, run.output.blocks.value_or(usual));
  const auto own_lists = encode_labels(run.data.labels);
  const ByteStream labels = [&](const std::function<void(std::string_view)>& take) {
    for (const EncodedList& list : own_lists) {
      std::string count;
      put_number(count, run.ranks.reduced(list.count, Reduction::sum));
      if (run.ranks.rank() == 0) take(count);
      take_in_turn(list.entries, run.ranks, take);
    }
  };
  std::uint32_t labels_checksum = 0;
  labels([&](std::string_view bytes) { labels_checksum = checksum_of(bytes, labels_checksum); });
  return store.establish({.metric = std::string(run.data.metric().name),
                          .way = run.search.way,
                          .double_precision = run.data.request.double_precision,
                          .top = run.selection.top,
                          .histogram = run.selection.histogram,
                          .settings = settings_of(run),
                          .vectors = vectors,
                          .samples = run.data.samples,
                          .fingerprint = fingerprint_across_ranks(run),
                          .labels_checksum = labels_checksum,
                          .blocks = schedule.block_count(),
                          .units = schedule.unit_count()},
                         labels);
}

void look_ahead_to_store(const SearchRun& run, const SharedStore& store, double share) {
  if (run.ranks.rank() > 0 || share == 0) return;
  OutputLimit limit(run.output.max_output, store.folder(), store.disks(), 1);
  limit.add_file_size_limit(run.ranks.size());
  const auto least = static_cast<double>(
      least_record_bytes(run.search.way, run.data.request.double_precision, run.rate_columns()));
  look_ahead(run, {.limit = limit,
                   .least_footprint = [&](double rows) -> Footprint { return {rows, true, rows * least}; },
                   .row_bytes = usual_record_bytes(run.search.way, run.data.request.double_precision,
                                                   run.rate_columns()),
                   .share = share});
}

std::string how_to_resume(const SharedStore& store) {
  return fmt::format(
      "; {} keeps the work units that are done, and the same command with --resume does the rest",
      store.folder().native());
}

void search_units(SearchRun& run, const SharedStore& store, const Manifest& manifest, Range wanted,
                  std::vector<Range> missing) {
  const int writers = run.ranks.size() / (run.tuning.grid ? run.tuning.grid->fields : 1);
  const OutputLimit limit(run.output.max_output, store.folder(), store.disks(), writers);
  ChunkWriter writer(store.folder(), manifest, wanted);
  // Each step explains itself, since it is the first failure's message that all ranks end with.
  const auto resumable = [&](const auto& step) {
    try {
      step();
    } catch (const Error& error) {
      throw Error(error.what() + how_to_resume(store));
    }
  };
  const auto check_size = [&] {
    limit.check({static_cast<double>(writer.records()), false, static_cast<double>(writer.bytes())});
  };
  const ResultSink sink = [&](std::span<const Record> records) {
    resumable([&] {
      writer.add(records);
      check_size();
    });
  };
  const UnitList list{manifest.blocks, std::move(missing), [&](Index unit, const UnitCounts& counts) {
                        resumable([&] {
                          writer.commit(unit, counts.compared, counts.undefined, counts.histogram);
                          check_size();
                        });
                      }};
  try {
    run.compare(sink, &list);
  } catch (...) {
    resumable([&] { writer.close(); });
    throw;
  }
  resumable([&] { writer.close(); });
  run.outcome.bytes_written = run.ranks.reduced(writer.bytes(), Reduction::sum);
}

/// A run that did only part of a job has only part of its histogram.
void total_histogram(SearchRun& run, const SharedStore& store, const Manifest& manifest) {
  if (run.ranks.rank() > 0 || !manifest.histogram || run.outcome.store->done_now == manifest.units) return;
  const StoreContents contents = scan_store(store.folder(), manifest);
  const bool is_whole = contents.units.missing_from({0, manifest.units}).empty();
  run.outcome.summary.histogram = is_whole ? contents.histogram : Histogram();
}

}  // namespace

void search_to_store(SearchRun& run, SharedStore& store, OutputFile* fdr_table,
                     const std::optional<RunRanking>& ranking) {
  const Phase phase = run.output.phase.value_or(Phase());
  // A run that is refused leaves no store, so a new one looks ahead before it has a manifest. With --fdr it
  // cannot before the rounds, which are worth keeping.
  const bool looks_first = !store.earlier() && !run.search.fdr.target;
  if (looks_first) look_ahead_to_store(run, store, 1 / static_cast<double>(phase.count));
  const Manifest manifest = establish_job(run, store);
  run.watcher.on_cancel_say(how_to_resume(store));
  // Before any unit, so that no store is whole without it.
  if (ranking) add_ranking_to_store(store.folder(), *ranking);
  const RoundLog log{
      [&](Index search) { return read_round(store.folder(), manifest, search); },
      [&](Index search, const std::string& bytes) { write_round(store.folder(), manifest, search, bytes); }};
  estimate_false_edges(run, fdr_table, run.search.fdr.target ? log : RoundLog());
  run.release_labels();

  const Range wanted = share_of({0, manifest.units}, phase.count, phase.number - 1);
  std::vector<Range> missing = store.missing_units(manifest, wanted);
  const Index left = size_of(missing);
  if (!looks_first) {
    look_ahead_to_store(run, store, static_cast<double>(left) / static_cast<double>(manifest.units));
  }

  if (const auto& advise = run.watcher.observer().advice;
      advise && wanted.size() < run.ranks.size() && run.ranks.rank() == 0) {
    advise(
        fmt::format("{} work units leave some of {} ranks idle; a store begun with more --blocks would not",
                    wanted.size(), run.ranks.size()));
  }
  run.outcome.store = {.units = manifest.units,
                       .done_before = wanted.size() - left,
                       .done_now = left,
                       .is_one_folder = store.is_one_folder()};
  run.watcher.during(
      Stage::comparing, [&] { search_units(run, store, manifest, wanted, std::move(missing)); },
      run.data.samples);
  run.outcome.summary.blocks = manifest.blocks;
  total_histogram(run, store, manifest);
}

}  // namespace komet::detail
