#include <memory>

#include <fmt/core.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/common/help_text.hpp>
#include <komet/apps/common/input_options.hpp>
#include <komet/apps/common/kernel_needs.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/apps/similarity/pair_filters.hpp>

namespace komet::app {
namespace {

void add_result_options(const Section& add, SimilarityRequest& request) {
  add.path("-o,--output", "FILE", "A .tsv, a .tsv.gz or a .komet store. Default: standard output",
           request.output);
  add.value("--threshold", "T",
            std::holds_alternative<Ps>(request.metric)
                ? "Keep the values above T"
                : "Keep the values above T, or above a list by class: LL,LH,HH,LL+HH or LLL,...,LLL+HHH",
            [&](Text text) { request.selection.thresholds = parse_numbers(text); });
  add.value("--top", "K", "Keep the K largest values",
            [&](Text text) { request.selection.top = parse_count(text, 1); });
  if (std::holds_alternative<Ps>(request.metric)) {
    add.either<std::optional<MatrixOf>, MatrixOf>(
        "--matrix", "A square matrix, as text or .npy; distance is Bray-Curtis", request.matrix,
        {"similarity", MatrixOf::similarity}, {"distance", MatrixOf::distance});
  }
  add.path("--histogram", "FILE", "Count all values, kept or not", request.histogram);
  add.path("--report", "FILE", "Settings, counts and times, as JSON", request.report);
  add.value("--max-output", "SIZE", "Refuse to write more. Default: most of the free disk",
            [&](Text text) { request.max_output = parse_size(text); });
  add.flag("-q,--quiet", "No progress bar or summary", request.quiet);
}

void add_metric_options(const Section& add, SimilarityRequest& request) {
  add.either<int, int>("--way", "Compare pairs or triples. Default: 2", request.way, {"2", 2}, {"3", 3});
  const auto add_constants = [&](auto& metric) {
    add.value("--multiplier", "M", fmt::format("Scales every value. Default: {}", metric.multiplier),
              [&](Text text) { metric.multiplier = parse_number(text); });
    add.value("--param", "P", "How much a high frequency lowers a value. Default: 2/3",
              [&](Text text) { metric.param = parse_number(text); });
  };
  if (auto* ccc = std::get_if<Ccc>(&request.metric)) {
    add_constants(*ccc);
  } else if (auto* duo = std::get_if<Duo>(&request.metric)) {
    add_constants(*duo);
    add.value("--quantile", "Q", "The share of a vector that is low, and high. Default: 1/4", [&](Text text) {
      request.quantiles.share = parse_number(text);
      if (request.quantiles.share <= 0 || request.quantiles.share > 0.5) {
        throw UsageError(fmt::format("'{}' is not above 0 and at most 0.5", text));
      }
    });
    add.either<Middle, Middle>("--middle", "What the other cells count as. Default: neutral",
                               request.quantiles.middle, {"missing", Middle::missing},
                               {"neutral", Middle::neutral});
  } else {
    add.either<bool, bool>("--precision", "Of the input and the values. Default: single",
                           request.double_precision, {"single", false}, {"double", true});
  }
  if (std::holds_alternative<Ccc>(request.metric)) return;
  add.either<bool, bool>("--normalize",
                         std::holds_alternative<Duo>(request.metric)
                             ? "Scale a table of counts for each sample's depth. Default: depth"
                             : "Shuffle counts among samples of like depth. Default: depth",
                         request.reading.normalize, {"depth", true}, {"none", false});
}

void add_tuning_options(const Section& add, SimilarityRequest& request) {
  add.threads(request.threads);
  add.value("--memory", "SIZE", "For each rank, such as 8G. Default: its share of what it may use",
            [&](Text text) { request.memory = parse_size(text); });
  add.value("--kernel", "NAME", "One that komet info lists. Default: the fastest",
            [&](Text text) { request.tuning.kernel = text; });
  add.either<std::optional<Layout>, Layout>("--layout", "Default: the kernel's faster one",
                                            request.tuning.layout, {"soa", Layout::soa},
                                            {"aos", Layout::aos});
  add.flag("--no-prune", "Run the full product on every pair or triple", request.tuning.prune, false);
  add.value("--grid", "V,F,R", "Ranks along vectors, samples and replicas. Default: by the sizes",
            [&](Text text) { request.tuning.grid = parse_grid(text); });
  add.flag("--no-overlap", "Fetch no block ahead of its use, to measure the gain", request.tuning.overlap,
           false);
}

void add_store_options(const Section& add, SimilarityRequest& request) {
  add.flag("--resume", "Do only the work units that the store lacks", request.resume);
  add.value("--phase", "I/N", "Do only part I, from 1 to N, of the job", [&](Text text) {
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos) throw UsageError(fmt::format("'{}' is not a part such as 2/10", text));
    const Index count = parse_count(text.substr(slash + 1), 1);
    request.phase = {parse_count(text.substr(0, slash), 1, count), count};
  });
  add.value("--blocks", "N", "Cut the vectors into N blocks, whose pairs or triples are the work units",
            [&](Text text) { request.blocks = parse_count(text, 1, most_blocks); });
}

void add_similarity(Program& program, const Metric& metric, Text description, Text inputs, Text footer) {
  const auto request = std::make_shared<SimilarityRequest>(SimilarityRequest{metric});
  const Section add = program.add_command(
      std::string(name_of(metric)), description, footer,
      [request](const detail::Launch& launch) { run(*request, launch); },
      [request] { return kernel_needs(Place::card_if_any, request->tuning.kernel); });
  add.section("Input").path("INPUT", "", inputs + "; - is standard input", request->input);
  add_result_options(add.section("Results"), *request);
  add_fdr_options(add.section("Findings, against shuffled data"), request->fdr);
  add_metric_options(add.section("Metric"), *request);
  add_input_options(add.section("Reading"), request->metric, request->reading);
  add_pair_filter_options(add.section("Filters on pairs and triples"), *request);
  add_store_options(add.section("Store (with -o NAME.komet)"), *request);
  add_tuning_options(add.section("Speed (the results are the same)"), *request);
}

}  // namespace

void add_similarity_commands(Program& program) {
  const std::string tables = "A .csv, .tsv or .npy table";
  add_similarity(program, Ccc(), "Custom Correlation Coefficient: pairs of alleles that occur together",
                 "A PLINK .bed, a VCF or BCF, or a table of 0, 1 and 2", help::ccc);
  add_similarity(program, Duo(), "DUO: pairs of vectors that are high or low together", tables, help::duo);
  add_similarity(program, Ps(), "Proportional Similarity: pairs of vectors with like abundances", tables,
                 help::ps);
}

}  // namespace komet::app
