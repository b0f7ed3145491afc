#include <memory>
#include <variant>

#include <fmt/format.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/common/input_options.hpp>
#include <komet/apps/common/kernel_needs.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/apps/similarity/command.hpp>

namespace komet::app {
namespace {

void add_result_options(const Section& add, SearchCommand& command) {
  add.path("-o,--output", "FILE", "A .tsv, a .tsv.gz or a .komet store. Default: standard output",
           command.output.path);
  add.value("--threshold", "T",
            !info_of(command.data.metric).has_cells
                ? "Keep the values above T"
                : "Keep the values above T, or above a list by class: LL,LH,HH,LL+HH or LLL,...,LLL+HHH",
            [&](Text text) { command.search.thresholds = parse_numbers(text); });
  add.value("--top", "K", "Keep the K largest values",
            [&](Text text) { command.search.top = parse_count(text, 1); });
  if (info_of(command.data.metric).has_neighbors()) {
    add.value("--neighbors", "K", "Keep each vector's K most similar others",
              [&](Text text) { command.search.neighbors = parse_count(text, 1); });
  }
  if (info_of(command.data.metric).has_distance) {
    add.either<std::optional<MatrixOf>, MatrixOf>(
        "--matrix", "A square matrix, as text or .npy; distance is Bray-Curtis", command.output.matrix,
        {"similarity", MatrixOf::similarity}, {"distance", MatrixOf::distance});
  }
  add.path("--histogram", "FILE", "Count all values, kept or not", command.output.histogram);
  add.path("--report", "FILE", "Settings, counts and times, as JSON", command.output.report);
  add.value("--max-output", "SIZE", "Refuse to write more. Default: most of the free disk",
            [&](Text text) { command.output.max_output = parse_size(text); });
  add.flag("-q,--quiet", "No progress bar or summary", command.quiet);
}

void add_fdr_options(const Section& add, SearchCommand& command) {
  Shuffling& fdr = command.search.fdr;
  add.value("--fdr", "Q", "Keep the rows that chance does not explain; at most this share is false",
            [&](Text text) {
              fdr.target = parse_number(text);
              if (*fdr.target <= 0 || *fdr.target >= 1) {
                throw UsageError(fmt::format("'{}' is not above 0 and below 1; for 5%, give 0.05", text));
              }
            });
  add.path("--fdr-table", "FILE", "Real and expected false rows at each threshold", command.output.fdr_table);
  add.value("--permutations", "N",
            fmt::format("Rounds of shuffling, each as long as a run. Default: {}", Permutations().rounds),
            [&](Text text) { fdr.rounds = parse_count(text, 1, 1'000'000); });
  add.value("--seed", "S", fmt::format("Gives other shuffles. Default: {}", Permutations().seed),
            [&](Text text) { fdr.seed = parse_count(text, 0); });
  add_group_options(
      add, "Shuffle within this sheet's groups; none for all together. Default: by ancestry or depth",
      fdr.groups);
}

void add_covariate_options(const Section& add, Adjustment& adjustment) {
  add.path("--covariates", "SHEET", "Adjust for its numeric columns, as in a .eigenvec", adjustment.sheet);
  add.values("--covariate", "NAME", "Only for this column; may be repeated", adjustment.columns);
  add.value("--pcs", "K", "Adjust for the samples' first K principal components",
            [&](Text text) { adjustment.components = parse_count(text, 1); });
}

void add_interaction_options(const Section& add, Search& search) {
  add_group_options(add, "A sheet of two groups: cases and controls. Default: the .fam's status",
                    search.status);
  InteractionRules& rules = search.interactions;
  add.value("--max-p", "P", "Keep the pairs with no higher p. Default, if nothing else selects: 0.05 / pairs",
            [&](Text text) { rules.max_p = parse_number(text); });
  add.flag("--keep-sparse", "Also those that reach that p only through sparse cells", rules.keeps_sparse);
  add.flag("--keep-linked", "Also those whose variants are in linkage with each other", rules.keeps_linked);
}

void add_metric_options(const Section& add, SearchCommand& command) {
  DataRequest& data = command.data;
  const MetricInfo& info = info_of(data.metric);
  add.either<int, int>(
      "--way", info.has_triples() ? "Compare pairs or triples. Default: 2" : "This metric has only pairs: 2",
      command.search.way, {"2", 2}, {"3", 3});
  if (info.statistic == Statistic::correlation) add_covariate_options(add, command.search.adjustment);
  if (info.statistic == Statistic::interaction) add_interaction_options(add, command.search);
  const auto add_constants = [&](auto& metric) {
    if constexpr (requires { metric.param; }) {
      add.value("--multiplier", "M", fmt::format("Scales every value. Default: {}", metric.multiplier),
                [&](Text text) { metric.multiplier = parse_number(text); });
      add.value("--param", "P", "How much a high frequency lowers a value. Default: 2/3",
                [&](Text text) { metric.param = parse_number(text); });
    }
  };
  std::visit(add_constants, data.metric);

  const VectorKind kind = info.vectors;
  if (kind == VectorKind::ranks) {
    add.value("--quantile", "Q", "The share of a vector that is low, and high. Default: 1/4", [&](Text text) {
      data.quantiles.share = parse_number(text);
      if (data.quantiles.share <= 0 || data.quantiles.share > 0.5) {
        throw UsageError(fmt::format("'{}' is not above 0 and at most 0.5", text));
      }
    });
    add.either<Middle, Middle>("--middle", "What the other cells count as. Default: neutral",
                               data.quantiles.middle, {"missing", Middle::missing},
                               {"neutral", Middle::neutral});
  } else if (kind == VectorKind::abundances) {
    add.either<bool, bool>("--precision", "Of the input and the values. Default: single",
                           data.double_precision, {"single", false}, {"double", true});
  }
  if (kind == VectorKind::genotypes) return;
  add.either<bool, bool>("--normalize",
                         kind == VectorKind::ranks
                             ? "Scale a table of counts for each sample's depth. Default: depth"
                             : "Shuffle counts among samples of like depth. Default: depth",
                         data.reading.normalize, {"depth", true}, {"none", false});
}

void add_pair_filter_options(const Section& add, SearchCommand& command) {
  if (info_of(command.data.metric).reads_calls()) {
    add.value("--min-shared", "N", "With fewer samples in common, a value is undefined. Default: half",
              [&](Text text) { command.search.least_shared = parse_count(text, 1); });
  }
  add_pair_filters(add, command.search.pair_filters);
}

void add_tuning_options(const Section& add, SearchCommand& command) {
  add.threads(command.threads);
  add.value("--memory", "SIZE", "For each rank, such as 8G. Default: its share of what it may use",
            [&](Text text) { command.data.memory = parse_size(text); });
  add.value("--kernel", "NAME", "One that komet info lists. Default: the fastest",
            [&](Text text) { command.search.kernel = text; });
  add.either<std::optional<Layout>, Layout>("--layout", "Default: the kernel's faster one",
                                            command.search.layout, {"soa", Layout::soa},
                                            {"aos", Layout::aos});
  add.flag("--no-prune", "Run the full product on every pair or triple", command.search.prune, false);
  add.value("--grid", "V,F,R", "Ranks along vectors, samples and replicas. Default: by the sizes",
            [&](Text text) { command.search.grid = parse_grid(text); });
  add.flag("--no-overlap", "Fetch no block ahead of its use, to measure the gain", command.search.overlap,
           false);
}

void add_store_options(const Section& add, SearchCommand& command) {
  add.flag("--resume", "Do only the work units that the store lacks", command.output.resume);
  add.value("--phase", "I/N", "Do only part I, from 1 to N, of the job", [&](Text text) {
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos) throw UsageError(fmt::format("'{}' is not a part such as 2/10", text));
    const Index count = parse_count(text.substr(slash + 1), 1);
    command.output.phase = {parse_count(text.substr(0, slash), 1, count), count};
  });
  add.value("--blocks", "N", "Cut the vectors into N blocks, whose pairs or triples are the work units",
            [&](Text text) { command.output.blocks = parse_count(text, 1, most_blocks); });
}

}  // namespace

void add_search_command(Program& program, const MetricInfo& metric, const SearchAction& carry) {
  const auto command = std::make_shared<SearchCommand>();
  command->data.metric = metric_named(metric.name);
  const Action action = [command, carry](const Communicator& world) {
    // A sheet of that name is `./none`.
    Shuffling& fdr = command->search.fdr;
    fdr.across_all = fdr.groups.path == "none";
    if (fdr.across_all) fdr.groups.path.clear();
    // One option names the samples' column in both sheets.
    if (Adjustment& adjustment = command->search.adjustment; !adjustment.sheet.empty()) {
      adjustment.sample_column = fdr.groups.sample_column;
      if (fdr.groups.path.empty()) fdr.groups.sample_column.clear();
    }
    carry(*command, world);
  };
  const Section add = program.add_command(
      std::string(metric.name), std::string(metric.description), fmt::format("Examples:{}", metric.examples),
      action, [command] { return kernel_needs(Place::card_if_any, command->search.kernel); });
  const std::string inputs = metric.vectors == VectorKind::genotypes
                                 ? "A PLINK .bed, a VCF or BCF, or a table of 0, 1 and 2"
                                 : "A .csv, .tsv, .npy, .mtx, .biom, .h5ad or 10x table";
  add.section("Input").inputs(inputs + ", or several with the same samples; - is standard input",
                              command->data.path, command->data.reading.further_inputs);
  add_result_options(add.section("Results"), *command);
  if (metric.has_shuffles()) add_fdr_options(add.section("Findings, against shuffled data"), *command);
  add_metric_options(add.section("Metric"), *command);
  add_input_options(add.section("Reading"), metric.vectors, command->data.reading);
  add_pair_filter_options(add.section("Filters on pairs and triples"), *command);
  add_store_options(add.section("Store (with -o NAME.komet)"), *command);
  add_tuning_options(add.section("Speed (the results are the same)"), *command);
}

void add_similarity_commands(Program& program) {
  const auto carry = [](const SearchCommand& command, const Communicator& world) {
    carry_out(command, world);
  };
  for (const MetricInfo& metric : metric_list) add_search_command(program, metric, carry);
}

}  // namespace komet::app
