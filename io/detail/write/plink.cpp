#include <algorithm>
#include <cstring>
#include <system_error>
#include <unordered_map>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/prepare/scan.hpp>
#include <komet/io/detail/read/label_file.hpp>
#include <komet/io/detail/read/packed_calls.hpp>
#include <komet/io/detail/read/plink_text.hpp>
#include <komet/io/detail/write/plink.hpp>

namespace komet::detail {
namespace {

void write_calls(const CallSource& source, Index memory, File& bed) {
  bed.write("\x6C\x1B\x01");
  const Index samples = source.sample_count();
  const Index length = vector_length<CallWord>(samples);
  const Index size = packed_size(samples);
  for_each_batch(source, {0, source.vector_count()}, memory, [&](Range batch, std::span<CallWord> words) {
    const auto bytes = std::as_writable_bytes(words);
    for (CallWord& word : words) word = ~word;
    for (Index vector = 0; vector < batch.size(); ++vector) {
      // PLINK pads with zeros.
      words[(vector + 1) * length - 1] &= ~CallWord{0} >> 2 * (length * calls_per_word - samples);
      std::memmove(&bytes[vector * size], &words[vector * length], size);
    }
    bed.write(bytes.first(batch.size() * size));
  });
}

constexpr bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

/// Makes each label one field, as PLINK's files have no quotes, and other than the `reserved` one. Labels
/// that differed still do, and those that were equal still are. Returns how many had to change.
Index make_fields(std::span<std::string> labels, std::string_view reserved = "") {
  const auto is_field = [&](const std::string& label) {
    return !label.empty() && label != reserved && std::ranges::none_of(label, is_space);
  };
  if (std::ranges::all_of(labels, is_field)) return 0;

  std::unordered_map<std::string, Index> uses;  // Each field, with the last suffix that was tried on it.
  for (const std::string& label : labels) {
    if (is_field(label)) uses.emplace(label, 1);
  }
  std::unordered_map<std::string, std::string> fields;
  Index changed = 0;
  for (std::string& label : labels) {
    if (is_field(label)) continue;
    std::string& field = fields[label];
    if (field.empty()) {
      std::string stem = label.empty() || label == reserved ? '_' + label : label;
      std::ranges::replace_if(stem, is_space, '_');
      field = stem;
      while (!uses.emplace(field, 1).second) field = fmt::format("{}_{}", stem, ++uses[stem]);
    }
    label = field;
    ++changed;
  }
  return changed;
}

/// Whether its alleles are only numbered, as a table's are.
bool is_from_table(const Labels& labels) {
  return std::ranges::all_of(labels.alleles,
                             [](const auto& alleles) { return alleles[0] == "0" && alleles[1] == "1"; });
}

/// Respells what PLINK would refuse or misread, and counts it in the notes.
void fit_labels(Input<CallWord>& input) {
  Labels& labels = input.labels;
  for (Index sample = std::ssize(input.samples); sample < input.source->sample_count(); ++sample)
    input.samples.push_back(std::to_string(sample));
  const Index zeros = std::ranges::count(input.samples, "0");
  Index changed =
      make_fields(labels.ids, ".") + make_fields(labels.chromosomes) + make_fields(input.samples, "0");
  for (auto& alleles : labels.alleles) changed += make_fields(alleles);
  add_note(input.notes, "labels_with_blanks", changed - zeros, "label",
           "written with _ for each blank, as PLINK needs");
  add_note(input.notes, "samples_called_0", zeros, "sample", "called 0 written as _0, as PLINK needs");
  // A negative position would have the variant ignored.
  for (Index& position : labels.positions) position = std::max<Index>(position, 0);
}

}  // namespace

PlinkWriter::PlinkWriter(const std::filesystem::path& bed, OutputFiles& outputs)
    : bed_(outputs.add(bed)),
      bim_(outputs.add(companion_of(bed, ".bim"))),
      fam_(outputs.add(companion_of(bed, ".fam"))),
      rows_(outputs.add(row_labels_of(bed))) {
  // With a .bed they are a set that is being replaced. Without, they belong to something else.
  std::error_code unreadable;
  for (const char* extension : {".bim", ".fam"}) {
    const std::filesystem::path companion = companion_of(bed, extension);
    if (std::filesystem::exists(bed, unreadable) || !std::filesystem::exists(companion, unreadable)) continue;
    throw Error(fmt::format("writing {} would replace {}; move that away, or give -o another name",
                            bed.native(), companion.native()));
  }
}

void PlinkWriter::write(Input<CallWord>& input, Index memory) {
  fit_labels(input);
  Labels& labels = input.labels;
  const bool from_table = is_from_table(labels);
  if (from_table) {
    for (auto& alleles : labels.alleles) std::ranges::copy(table_alleles, alleles.begin());
    add_note(input.notes, "lettered_alleles", std::ssize(labels.alleles), "variant",
             "written with A and B for alleles 0 and 1, as PLINK needs");
  }

  write_calls(*input.source, memory, bed_.file());
  const bool placed = !labels.positions.empty();
  write_lines(bim_.file(), input.source->vector_count(), [&](Index variant, std::string& text) {
    text += fmt::format("{}\t{}\t0\t{}\t{}\t{}", placed ? labels.chromosomes[variant] : "0",
                        labels.ids[variant], placed ? labels.positions[variant] : 0,
                        labels.alleles[variant][1], labels.alleles[variant][0]);
  });
  write_lines(fam_.file(), input.source->sample_count(), [&](Index sample, std::string& text) {
    text +=
        fmt::format("{} {} {}", input.families.empty() ? "0" : input.families[sample], input.samples[sample],
                    input.pedigrees.empty() ? "0 0 0 -9" : input.pedigrees[sample]);
  });
  // By the lack of places here, the reader tells these letters from an array's own alleles A and B.
  write_label_file(labels, placed && !from_table, bed_.draft(), rows_.file());
}

}  // namespace komet::detail
