#include <algorithm>
#include <memory>
#include <system_error>

#include <komet/comm/detail/ranks.hpp>
#include <komet/comm/detail/schedule.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/io/detail/output/histogram_text.hpp>
#include <komet/io/detail/output/output_files.hpp>
#include <komet/io/detail/prepare/some_vectors.hpp>
#include <komet/metrics/check_settings.hpp>
#include <komet/metrics/detail/driver/memory_plan.hpp>
#include <komet/metrics/detail/search.hpp>
#include <komet/run/detail/budget.hpp>
#include <komet/run/detail/comet/input.hpp>
#include <komet/run/detail/comet/record_sink.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/tools/comet.hpp>

namespace komet::comet {
namespace {

using detail::Ranks;
using detail::Reduction;

std::string result_name(const Job& job, int rank) {
  return fmt::format("{}_{:0{}}.bin", job.output_stub, rank, std::to_string(job.ranks()).size());
}

/// The ranks of one colour, or all if there `is_one`. Unlike those of `Ranks::split`, they keep step with no
/// others, and a failure reaches the others only when it leaves these.
Communicator part_of(const Communicator& whole, int colour, bool is_one) {
  if (is_one) return whole;
  // Splitting blocks, so first make sure that every rank will come to it.
  whole.ranks().together([] {});
  return Communicator(std::make_shared<Ranks>(whole.ranks().network().split(colour)));
}

/// A pass is one stage of one phase, and passes are equal stretches of the job's list of work units. With
/// several passes the list does not depend on `ranks`, so each may run on another number of them.
detail::UnitList units_of_passes(const Job& job, Index vectors, int ranks) {
  const Index passes = job.phases.count * job.stages.count;
  const Index enough = passes > 1 ? 64 * passes : 8 * Index{ranks};
  Index blocks = std::min(detail::store_blocks(job.way, vectors), vectors);
  const auto unit_count = [&] { return detail::Schedule(job.way, vectors, blocks).unit_count(); };
  while (blocks < vectors && unit_count() < enough) ++blocks;

  const Range all{0, unit_count()};
  detail::UnitList list{blocks, {}, [](Index, const detail::UnitCounts&) {}};
  for (Index phase = job.phases.wanted.begin; phase < job.phases.wanted.end; ++phase) {
    const auto pass = [&](Index stage) {
      return detail::share_of(all, passes, phase * job.stages.count + stage);
    };
    const Range units{pass(job.stages.wanted.begin).begin, pass(job.stages.wanted.end - 1).end};
    if (units.size() > 0) list.units.push_back(units);
  }
  return list;
}

void warn_of_surprises(const Job& job, const Warn& warn) {
  if (const std::string unread = unread_input_warning(job); !unread.empty()) warn(unread);
  if (job.is_ps() && !job.histograms.empty()) {
    warn("as in CoMet, czekanowski writes no --histograms_file; komet ps --histogram does");
  }
  if (job.output_stub.empty()) return;
  // A run on more ranks leaves the next number, or numbers with more digits.
  const std::string longer =
      fmt::format("{}_{}.bin", job.output_stub, std::string(std::to_string(job.ranks()).size() + 1, '0'));
  for (const std::string& name : {result_name(job, job.ranks()), longer}) {
    if (std::error_code unreadable; !std::filesystem::exists(name, unreadable)) continue;
    warn(fmt::format("{} is from an earlier run on more ranks; do not merge it with this run's files", name));
  }
}

/// Lines go to standard output, which the shell may have opened on the input or on this rank's file.
void check_printing(const Job& job, const detail::OutputFiles& outputs, int rank) {
  const detail::Destination printed = detail::find_destination("-");
  outputs.inputs().check_spared_by(printed);
  const std::string name = result_name(job, rank);
  if (job.output_stub.empty() || !detail::is_same_file(printed.path, name)) return;
  throw UsageError(fmt::format("standard output is {}, where the records go; send it elsewhere", name));
}

/// The other ranks' files are among no outputs of this one.
void check_histogram_spares_results(const Job& job) {
  const std::filesystem::path histogram = detail::find_destination(job.histograms).path;
  for (int rank = 1; rank < job.ranks() && !job.output_stub.empty(); ++rank) {
    const std::string name = result_name(job, rank);
    if (!detail::is_same_file(histogram, detail::find_destination(name).path)) continue;
    throw UsageError(
        fmt::format("--histograms_file is {}, where rank {} writes; give it another name", name, rank));
  }
}

void add_up(Totals& totals, Checksum& checksum, Ranks& ranks) {
  ranks.reduce(checksum.digits(), Reduction::sum);
  totals.checksum = checksum.text();
  if (!totals.histogram.counts.empty()) ranks.reduce(std::span(totals.histogram.counts), Reduction::sum);
  for (Index* count : {&totals.compared, &totals.records, &totals.nonzero_records}) {
    *count = ranks.reduced(*count, Reduction::sum);
  }
  totals.multiplied = ranks.reduced(totals.multiplied, Reduction::sum);
  totals.peak_memory = ranks.reduced(detail::peak_memory(), Reduction::most);
  for (double* seconds : {&totals.setup_seconds, &totals.input_seconds, &totals.compute_seconds,
                          &totals.multiply_seconds, &totals.checksum_seconds, &totals.output_seconds}) {
    *seconds = ranks.reduced(*seconds, Reduction::sum) / ranks.size();
  }
}

template <VectorElement Element>
void tell_input(const Job& job, const Listener& listener) {
  // This coding leaves CoMet's codes as they are.
  const auto source = open_input<Element>(job, CometCoding::ccc_sparse);
  std::vector<Element> elements(vector_length<Element>(job.fields));
  std::vector<double> fields(job.fields);
  for (Index vector = 0; vector < job.vectors; ++vector) {
    source->read({vector, vector + 1}, elements);
    for (Index field = 0; field < job.fields; ++field) {
      if constexpr (std::same_as<Element, CallWord>) {
        fields[field] = static_cast<int>(get_call(elements.data(), field));
      } else {
        fields[field] = elements[field];
      }
    }
    listener.vector(vector, fields);
  }
}

/// One rank's part in a run, from the input to its file.
struct Run {
  const Job& job;
  const Communicator& team;
  const Listener& listener;
  Index memory;
  detail::File* results;
  Checksum& checksum;
  const Stopwatch& whole_run;

  [[nodiscard]] Totals search() const {
    if (!job.is_ps()) return search_as<CallWord>();
    return job.double_precision ? search_as<double>() : search_as<float>();
  }

  template <VectorElement Element>
  [[nodiscard]] Totals search_as() const {
    // With --all2all no, each block of vectors is a job of its own.
    const int parts = job.all_to_all ? 1 : job.vector_blocks;
    const int part = team.rank() / (team.size() / parts);
    const Range vectors = detail::share_of({0, job.vectors}, parts, part);
    const Selection selection{.thresholds = job.thresholds,
                              .histogram = !job.histograms.empty() && !job.is_ps(),
                              .undefined = Undefined::as_comet};
    Tuning tuning{.kernel = job.kernel, .memory = memory, .communicator = part_of(team, part, parts == 1)};
    if (team.size() == parts) tuning.progress = [&](Index, Index) { team.ranks().poll(); };
    check_settings(job.metric, selection, tuning, job.way);

    const detail::Slice<Element> source(open_input<Element>(job, coding_of(job)), vectors);
    if (team.rank() == 0) {
      if (listener.warn) warn_of_surprises(job, listener.warn);
      if (listener.vector) tell_input<Element>(job, listener);
    }
    const detail::UnitList list = units_of_passes(job, vectors.size(), tuning.communicator.size());
    team.ranks().barrier();

    Totals totals;
    totals.setup_seconds = whole_run.seconds();
    RecordSink sink(job, vectors.begin, results, listener.records, totals, checksum);
    try {
      const ResultSink add = [&](std::span<const Record> records) { sink.add(records); };
      const Summary summary = detail::search(job.way, source, job.metric, selection, add, tuning, &list);
      take(summary, tuning.communicator.rank() == 0, totals);
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      if (part == 0) throw;
      throw Error(fmt::format("in the block that starts at vector {}: {}", vectors.begin, error.what()));
    }
    return totals;
  }

  /// Every rank of a job has the same summary, so only the first may count it.
  void take(const Summary& summary, bool is_first, Totals& totals) const {
    const StageSeconds& seconds = summary.seconds;
    const double searching = whole_run.seconds() - totals.setup_seconds;
    totals.kernel = summary.kernel;
    totals.input_seconds = seconds.read;
    totals.multiply_seconds = seconds.multiply;
    totals.compute_seconds = std::max(searching - seconds.read - seconds.sink, seconds.multiply);
    totals.histogram = summary.histogram;
    if (is_first) {
      totals.compared = summary.compared;
      totals.multiplied = summary.multiplied;
    } else {
      std::ranges::fill(totals.histogram.counts, 0);
    }
  }
};

Totals search_and_write(const Job& job, const Communicator& team, const Listener& listener, Index memory,
                        const Stopwatch& whole_run) {
  detail::OutputFiles outputs({job.input});
  detail::meet_before_reading(team);
  if (listener.prints) check_printing(job, outputs, team.rank());
  detail::File* results =
      job.output_stub.empty() ? nullptr : &outputs.add(result_name(job, team.rank())).file();
  const bool writes_histogram = team.rank() == 0 && !job.histograms.empty() && !job.is_ps();
  if (writes_histogram) check_histogram_spares_results(job);
  detail::File* histogram = writes_histogram ? &outputs.add(job.histograms).file() : nullptr;

  Checksum checksum;
  Totals totals = Run{job, team, listener, memory, results, checksum, whole_run}.search();
  add_up(totals, checksum, team.ranks());
  if (histogram != nullptr) histogram->write(detail::histogram_text(totals.histogram));

  // No file gets its name before all are whole, and the summary line says that all have.
  outputs.close();
  team.ranks().barrier();
  outputs.commit();
  team.ranks().barrier();
  totals.total_seconds = whole_run.seconds();
  return totals;
}

}  // namespace

Totals genomics_metric(const Job& job, const Communicator& world, const Listener& listener) {
  const Stopwatch whole_run;
  if (job.ranks() < 1 || job.ranks() > world.size())
    throw UsageError(fmt::format("the job is for {} ranks, and this run has {}", job.ranks(), world.size()));
  const auto fits = [](const Split& split) {
    return split.wanted.begin >= 0 && split.wanted.size() > 0 && split.wanted.end <= split.count;
  };
  if (job.vectors < 1 || job.vectors > most_vectors || job.fields < 1 || !fits(job.phases) ||
      !fits(job.stages))
    throw UsageError("the job needs vectors and fields, and some of its phases and of its stages");
  Totals totals;
  world.together([&] {
    const Index memory = detail::budget_for(job.memory, world).search;
    // Spare ranks stay idle, or their records would lie in files that no script expects.
    const bool is_spare = world.rank() >= job.ranks();
    const Communicator team = part_of(world, is_spare ? 1 : 0, job.ranks() == world.size());
    if (!is_spare) team.together([&] { totals = search_and_write(job, team, listener, memory, whole_run); });
  });
  return totals;
}

}  // namespace komet::comet
