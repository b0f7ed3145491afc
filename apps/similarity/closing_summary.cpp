#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <komet/apps/program/messages.hpp>
#include <komet/apps/similarity/command.hpp>
#include <komet/io/text.hpp>

namespace komet::app {
namespace {

bool is_read_in_place(Format format) {
  return format == Format::bed || format == Format::pgen || format == Format::npy || format == Format::comet;
}

bool are_read_in_place(const InputOptions& reading, Format first) {
  return is_read_in_place(first) &&
         (reading.format || std::ranges::all_of(reading.further_inputs, is_read_in_place, format_of));
}

std::string vectors_text(const SearchCommand& command, const Outcome& outcome) {
  if (!has_two_axes(outcome.format)) {
    const bool variants = info_of(command.data.metric).vectors == VectorKind::genotypes;
    return fmt::format("{} of {} each", counted(outcome.input.vectors.count, variants ? "variant" : "vector"),
                       counted(outcome.input.samples.count, "sample"));
  }
  const bool columns = command.data.reading.transpose;
  return fmt::format("{} of {} each ({})", counted(outcome.input.vectors.count, columns ? "column" : "row"),
                     counted(outcome.input.samples.count, "value"),
                     columns ? "as --transpose asks" : "--transpose compares the columns");
}

std::string_view tuple_name(const SearchCommand& command) {
  return command.search.way == 2 ? "pair" : "triple";
}

bool is_test(const SearchCommand& command) {
  return info_of(command.data.metric).statistic != Statistic::none;
}

std::string why_undefined(const SearchCommand& command, const Outcome& outcome) {
  return fmt::format("{}they share fewer than {}; see --min-shared",
                     is_test(command) ? "a variant does not vary, or " : "",
                     counted(outcome.least_shared, "sample"));
}

std::string why_no_rows(const SearchCommand& command, const Outcome& outcome) {
  if (outcome.input.vectors.count < command.search.way) {
    return fmt::format("the input has fewer than {} vectors, and so no {}",
                       command.search.way == 2 ? "two" : "three", tuple_name(command));
  }
  if (outcome.summary.compared == 0) return fmt::format("the filters rule out every {}", tuple_name(command));
  if (outcome.summary.undefined == outcome.summary.compared && is_test(command)) {
    return fmt::format("no pair has a defined value: {}", why_undefined(command, outcome));
  }
  if (outcome.summary.undefined == outcome.summary.compared && outcome.least_shared > 1) {
    return fmt::format("no {} shares as many samples as --min-shared asks, which is {}", tuple_name(command),
                       outcome.least_shared);
  }
  if (outcome.summary.undefined == outcome.summary.compared) {
    return fmt::format("no {} has a defined value: the vectors share no sample, or are all zeros",
                       tuple_name(command));
  }
  if (!outcome.warning.empty()) return outcome.warning;
  if (outcome.summary.linked + outcome.summary.sparse > 0) return "every pair that passed was withheld";
  if (outcome.interactions && outcome.interactions->max_p)
    return "no pair passed; --top 10 shows the strongest, which chance may well explain";
  const bool is_lower = command.search.way == 3 && info_of(command.data.metric).has_cells;
  return fmt::format(
      "no value passed --threshold{}; in its place, try --top 10, and --histogram FILE to see them all",
      is_lower ? ", and those of triples are lower than those of pairs" : "");
}

std::string ranks_text(const Outcome& outcome) {
  const Summary& summary = outcome.summary;
  return fmt::format("{} on the grid {},{},{}; {} exchanged, {} waiting, at most {} a rank", outcome.ranks(),
                     summary.grid.vectors, summary.grid.fields, summary.grid.replicas,
                     size_text(static_cast<double>(summary.bytes_exchanged)),
                     duration_text(summary.seconds.wait),
                     size_text(static_cast<double>(std::ranges::max(outcome.peak_memories))));
}

using Line = std::function<void(std::string_view name, std::string_view value)>;

void describe_text(const SearchCommand& command, const Outcome& outcome, const Line& line) {
  const std::string written =
      command.output.matrix
          ? fmt::format(
                "a {0} x {0} matrix of {1}", count_text(outcome.input.vectors.count),
                command.output.matrix == MatrixOf::distance ? "Bray-Curtis distances" : "similarities")
          : counted(outcome.summary.records, "row");
  const std::string place = command.output.path == "-" ? "standard output" : command.output.path.native();
  line("output", command.output.records ? written : fmt::format("{} written to {}", written, place));
  if (outcome.has_own_ranking && command.output.path == "-")
    line("note", "komet carriers can learn this run's low and high only from a result written with -o");
  if (outcome.summary.cut_in_tie)
    line("note", "the cut of --top fell inside a tie; the lowest indices were kept");
}

void describe_shuffles(const FdrOutcome& fdr, const Line& line) {
  line("shuffled", fmt::format("{} with seed {}, {}", counted(fdr.permutations.rounds, "time"),
                               fdr.permutations.seed, fdr.shuffled));
  if (!fdr.ungrouped.empty()) line("note", fdr.ungrouped + "; they were shuffled among themselves");
  for (const std::string& rate : fdr.rates) line("fdr", rate);
}

void describe_tests(const SearchCommand& command, const Outcome& outcome, const Line& line) {
  const InteractionOutcome& tests = *outcome.interactions;
  if (tests.is_bonferroni) {
    line("cut", fmt::format("p at most {:.3g}: Bonferroni's correction of 0.05 for {}; --max-p sets another",
                            *tests.max_p, counted(tests.tests, "test")));
  }
  // A ranking spares most pairs their test, and so leaves them uncounted.
  const auto withheld = [&](Index count, std::string_view cause) {
    if (count > 0)
      line("withheld",
           fmt::format("{} {}", command.search.top ? "any pairs" : counted(count, "pair"), cause));
  };
  withheld(outcome.summary.linked, "of variants in linkage with each other (see --keep-linked)");
  withheld(outcome.summary.sparse, "that passed only through sparse cells (see --keep-sparse)");
  if (tests.is_bonferroni && 2 * outcome.summary.undefined > tests.tests)
    line("note", "the undefined pairs count as tests too; --maf would drop most, and ease the cut");
  if (!tests.inflation || !tests.shuffled_inflation) return;
  line("lambda",
       fmt::format("the inflation of G is {:.2f}, and {:.2f} with the status shuffled, in {}",
                   *tests.inflation, *tests.shuffled_inflation, counted(tests.sampled_pairs, "random pair")));
  if (tests.sampled_pairs >= 10'000 && *tests.inflation > 1.1 * std::max(*tests.shuffled_inflation, 1.0))
    line("note",
         "such inflation suggests that ancestry or batch goes with the status; test within one population");
}

void describe_store(const SearchCommand& command, const Outcome& outcome, const Line& line) {
  const StoreProgress& store = *outcome.store;
  const std::string& name = command.output.path.native();
  const std::string phase = command.output.phase ? fmt::format("phase {}/{}: ", command.output.phase->number,
                                                               command.output.phase->count)
                                                 : "";
  line("units", fmt::format("{}{} done now and {} before, of the job's {}", phase, count_text(store.done_now),
                            count_text(store.done_before), count_text(store.units)));
  line("output", fmt::format("{} added to {}",
                             counted(outcome.summary.records,
                                     command.search.top || command.search.neighbors ? "candidate" : "row"),
                             name));
  if (!store.is_one_folder)
    line("note", fmt::format("ranks wrote to several folders {}; copy them into one", name));
  if (!command.output.histogram.empty() && outcome.lacks_histogram()) {
    line("note", fmt::format("{} was not written, as work units are elsewhere or still to do; komet view "
                             "--histogram will write it",
                             command.output.histogram.native()));
  }
  line("next",
       fmt::format("{}komet view {} writes the rows as text",
                   store.done_now + store.done_before < store.units ? "once every phase is done, " : "",
                   name));
}

}  // namespace

std::string closing_summary(const SearchCommand& command, const Outcome& outcome) {
  const Summary& summary = outcome.summary;
  const MetricInfo& metric = info_of(command.data.metric);
  std::string text =
      fmt::format("komet {} {}\n", metric.name, input_name(command.data.path, command.data.reading));
  const auto line = [&](std::string_view name, std::string_view value) { text += summary_line(name, value); };

  line("vectors", vectors_text(command, outcome));
  line("read", outcome.input.text());
  if (metric.vectors == VectorKind::abundances) {
    line("values", fmt::format("{}; {} precision",
                               command.data.reading.proportions ? "proportions of each vector's sum"
                                                                : "as given, not rescaled",
                               command.data.double_precision ? "double" : "single"));
  } else if (metric.vectors == VectorKind::ranks && has_two_axes(outcome.format)) {
    line("values", fmt::format("low and high are each vector's outer {:.3g}%; the middle is {}",
                               100 * command.data.quantiles.share, komet::name_of(outcome.middle)));
  }
  if (!outcome.adjusted.empty()) line("adjusted", outcome.adjusted);
  if (outcome.interactions) line("status", outcome.interactions->status);
  text += note_lines(outcome.input.notes);
  line("kernel", fmt::format("{}, {} layout, {}", summary.kernel, komet::name_of(summary.layout),
                             counted(outcome.threads, "thread")));
  if (outcome.ranks() > 1) line("ranks", ranks_text(outcome));
  if (outcome.ranks() > 1 && !are_read_in_place(command.data.reading, outcome.format)) {
    line("note",
         "every rank parsed the whole input; komet convert makes a file of which each reads its own part");
  }
  const double pruned_percent = std::floor(1000 * outcome.pruned_share()) / 10;
  line(fmt::format("{}s", tuple_name(command)),
       fmt::format(
           "{} compared, {} undefined{}{}", count_text(summary.compared), count_text(summary.undefined),
           summary.undefined > 0 && (outcome.least_shared > 1 || is_test(command))
               ? " (" + why_undefined(command, outcome) + ")"
               : "",
           pruned_percent > 0 ? fmt::format("; pruning saved {:.1f}% of the product", pruned_percent) : ""));
  if (outcome.interactions) describe_tests(command, outcome, line);
  if (outcome.fdr) describe_shuffles(*outcome.fdr, line);
  (outcome.store ? describe_store : describe_text)(command, outcome, line);
  const bool did_all = !outcome.store || outcome.store->done_now == outcome.store->units;
  if (summary.records == 0 && did_all && !command.search.fdr.target)
    line("hint", why_no_rows(command, outcome));
  line("time", fmt::format("{:.2f} s, {:.2e} comparisons/s", outcome.total_seconds,
                           outcome.comparisons_per_second()));
  return text;
}

}  // namespace komet::app
