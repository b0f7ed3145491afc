#include <string>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/opening.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/detail/write/npy.hpp>
#include <komet/io/detail/write/plink.hpp>
#include <komet/io/text.hpp>
#include <komet/run/detail/open_dataset.hpp>
#include <komet/run/tools/convert.hpp>

namespace komet {
namespace {

bool converts_genotypes(const ConvertRequest& request) {
  return holds_genotypes(request.reading.format ? *request.reading.format : format_of(request.input));
}

/// A batch holds at least one vector, in double precision at the most.
void check_batch_memory(const ConvertRequest& request, Index samples) {
  if (converts_genotypes(request)) return;
  const Index bytes = detail::beyond_allowance(samples * Index{sizeof(double)});
  if (bytes <= request.memory / 2) return;
  detail::refuse_memory(fmt::format("vectors of {} samples", count_text(samples)), request.memory,
                        2 * static_cast<double>(bytes));
}

InputSummary write_genotypes(ConvertRequest& request, detail::OutputFiles& outputs) {
  if (request.double_precision) throw UsageError("--precision is for a .npy; a .bed holds calls");
  detail::PlinkWriter writer(request.output, outputs);
  request.reading.scratch_folder = writer.folder();
  Input<CallWord> input = open_genotypes(request.input, request.reading);
  check_batch_memory(request, input.source->sample_count());
  writer.write(input, request.reading.memory);
  return detail::summary_of(input);
}

template <class Real>
InputSummary write_numbers(ConvertRequest& request, detail::OutputFiles& outputs) {
  if (converts_genotypes(request)) {
    throw UsageError(fmt::format("{} holds genotypes, which a .bed keeps in 2 bits a call; give -o NAME.bed",
                                 request.input.native()));
  }
  detail::OutputFile& array = outputs.add(request.output);
  detail::NpyWriter writer(array, request.output, outputs);
  request.reading.scratch_folder = array.folder();
  const Input<Real> input = detail::open_numbers<Real>(request.input, request.reading);
  check_batch_memory(request, input.source->sample_count());
  writer.write(*input.source, input.labels, input.samples, request.reading.memory);
  return detail::summary_of(input);
}

}  // namespace

InputSummary convert(const ConvertRequest& given) {
  ConvertRequest request = given;
  const std::string extension = to_lower(request.output.extension().native());
  if (extension != ".bed" && extension != ".npy") {
    throw UsageError("give -o NAME.bed for genotypes, or -o NAME.npy for numbers");
  }
  if (request.memory < 1) throw UsageError(fmt::format("--memory {}: give 1 byte or more", request.memory));
  // The other half is for the batches that pass through the filters and the writer.
  request.reading.memory = request.memory / 2;

  detail::OutputFiles outputs(detail::files_read(request.input, request.reading));
  InputSummary summary = extension == ".bed"                       ? write_genotypes(request, outputs)
                         : request.double_precision.value_or(true) ? write_numbers<double>(request, outputs)
                                                                   : write_numbers<float>(request, outputs);
  outputs.commit();
  return summary;
}

}  // namespace komet
