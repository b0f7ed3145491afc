#include <fmt/format.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/common/input_options.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/comm/runtime.hpp>
#include <komet/io/text.hpp>
#include <komet/run/tools/convert.hpp>

namespace komet::app {
namespace {

constexpr const char* convert_examples = R"(Examples:
  komet convert chr22.vcf.gz --maf 0.05 --geno 0.02 -o chr22.bed
  bcftools norm -m- all.bcf | komet convert - --format vcf -o all.bed
  komet convert otu_table.tsv --transpose --precision single -o samples.npy)";

struct ConvertCommand : ConvertRequest, RunOptions {};

void carry_out(const ConvertCommand& command) {
  const Runtime runtime(command.threads);
  const InputSummary input = convert(command);
  if (command.quiet) return;
  print_message(fmt::format("wrote {}: {} vectors x {} samples\n", command.output.native(),
                            count_text(input.vectors.count), count_text(input.samples.count)) +
                summary_line("read", input.text()) + note_lines(input.notes));
}

}  // namespace

void add_convert_command(Program& program) {
  const auto kept = std::make_shared<ConvertCommand>();
  ConvertCommand& request = *kept;
  const Section add =
      program.add_command("convert", "Filter an input into a .bed or .npy, which is read in place",
                          convert_examples, [kept](const Communicator& /*world*/) { carry_out(*kept); });
  add.inputs("Any file or files that a search reads; - is standard input", request.input,
             request.reading.further_inputs);
  add.path("-o,--output", "FILE", "A .bed for genotypes, or a .npy for numbers", request.output);
  add.either<std::optional<bool>, bool>("--precision", "Of a .npy. Default: double, which loses nothing",
                                        request.double_precision, {"single", false}, {"double", true});
  add.value("--memory", "SIZE", "The rest waits on the output's disk. Default: 256M",
            [&](Text text) { request.memory = parse_size(text); });
  add.threads(request.threads);
  add.flag("-q,--quiet", "No summary", request.quiet);
  add_input_options(add.section("Reading"), request.reading);
}

}  // namespace komet::app
