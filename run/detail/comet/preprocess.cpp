#include <algorithm>
#include <limits>
#include <vector>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/prepare/scan.hpp>
#include <komet/io/detail/read/packed_calls.hpp>
#include <komet/io/detail/read/tped.hpp>
#include <komet/run/detail/budget.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/tools/comet.hpp>

namespace komet::comet {
namespace {

using detail::TpedCalls;

/// Skipping a line would give the later ones the wrong labels.
void refuse_skipped_lines(const std::string& name, const Input<CallWord>& input) {
  if (std::ranges::count(input.notes, "multiallelic_sites", &InputNote::key) == 0) return;
  const std::vector<Index>& records = input.labels.records;
  Index skipped = 0;
  while (skipped < std::ssize(records) && records[skipped] == skipped) ++skipped;
  throw Error(
      fmt::format("{}: site {} (counting from 1) has more than two alleles; remove such sites, or "
                  "give the file to komet ccc, which skips them",
                  name, skipped + 1));
}

void warn_of_reversed_symbols(const Input<CallWord>& input, const Warn& warn) {
  if (std::ranges::none_of(input.labels.alleles, [](const auto& symbols) { return symbols[0] == "H"; }))
    return;
  warn(
      "as in CoMet, a line's first symbol in ASCII order is coded low, and here that is H; komet duo reads H "
      "as high");
}

/// CoMet's calls end with bits of 0, at a whole byte, and its DUO's high is 01.
void append_vector(std::span<CallWord> words, Index samples, bool is_duo, std::vector<std::byte>& bytes) {
  if (const Index last = samples % calls_per_word; last != 0) words.back() &= (CallWord{1} << 2 * last) - 1;
  if (is_duo) {
    for (CallWord& word : words) word &= ~((word & detail::call_bits) << 1);
  }
  const auto packed = std::as_bytes(words).first(detail::packed_size(samples));
  bytes.insert(bytes.end(), packed.begin(), packed.end());
}

/// Returns the flags for its sizes.
template <VectorElement Element>
std::string write_vectors(const Input<Element>& input, detail::File& file, const Warn& warn,
                          bool is_duo = false) {
  const Index vectors = input.source->vector_count();
  const Index samples = input.source->sample_count();
  const Index length = vector_length<Element>(samples);
  detail::for_each_batch(*input.source, {0, vectors}, detail::ample_memory,
                         [&](Range some, std::span<Element> block) {
                           if constexpr (std::same_as<Element, CallWord>) {
                             std::vector<std::byte> bytes;
                             for (Index vector = 0; vector < some.size(); ++vector) {
                               append_vector(block.subspan(vector * length, length), samples, is_duo, bytes);
                             }
                             file.write(bytes);
                           } else {
                             file.write(std::as_bytes(block));
                           }
                         });
  for (const InputNote& note : input.notes) warn(note.text);
  return fmt::format("--num_vector {} --num_field {}", vectors, samples);
}

template <class Real>
std::string convert_values(const std::string& name, const InputOptions& options, detail::File& file,
                           const Warn& warn) {
  const detail::CellRule rule{detail::Meaning::abundance, options.na_as_zero,
                              std::numeric_limits<Real>::max()};
  return write_vectors(detail::read_tped_values<Real>(name, options, rule, detail::TpedCodes::comet), file,
                       warn);
}

std::string convert_tped(const std::string& kind, const std::string& name, const InputOptions& options,
                         detail::File& file, const Warn& warn) {
  if (kind == "czekanowski_single") return convert_values<float>(name, options, file, warn);
  if (kind == "czekanowski_double")
    return convert_values<double>(name, options, file, warn) + " --precision double";
  if (kind != "ccc" && kind != "duo") {
    throw UsageError(
        fmt::format("'{}' is not one of ccc, duo, czekanowski_single, czekanowski_double", kind));
  }
  const bool is_duo = kind == "duo";
  const auto input = detail::read_tped(name, options, is_duo ? TpedCalls::symbols : TpedCalls::alleles,
                                       detail::TpedCodes::comet);
  refuse_skipped_lines(name, input);
  if (is_duo) warn_of_reversed_symbols(input, warn);
  return write_vectors(input, file, warn, is_duo) + " --sparse yes";
}

}  // namespace

std::string preprocess(const std::string& kind, const std::string& tped, const std::string& output,
                       InputOptions options, const Warn& warn) {
  detail::OutputFiles outputs({tped});
  detail::OutputFile& binary = outputs.add(output);
  options.memory = detail::divide_memory({}).input;
  options.scratch_folder = detail::scratch_folder_for(binary);
  std::string flags =
      convert_tped(kind, tped, options, binary.file(), warn ? warn : [](const std::string&) {});
  outputs.commit();
  return flags;
}

}  // namespace komet::comet
