#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/output/comet_records.hpp>
#include <komet/io/detail/output/output_files.hpp>
#include <komet/io/detail/read/plink_text.hpp>
#include <komet/run/tools/comet.hpp>

namespace komet::comet {
namespace {

using detail::CometRecords;
using detail::File;

std::vector<std::string> read_ids(const std::string& name) {
  detail::LineReader lines(File::open(name));
  std::vector<std::string> ids;
  while (const auto line = lines.next()) ids.emplace_back(trim(*line));
  return ids;
}

/// A line has two letters, or two words. CoMet's own script leaves it empty where all calls are missing.
std::vector<std::array<std::string, 2>> read_alleles(const std::string& name) {
  detail::LineReader lines(File::open(name));
  std::vector<std::array<std::string, 2>> alleles;
  while (auto line = lines.next()) {
    std::string_view first = detail::take_field(*line);
    std::string_view second = detail::take_field(*line);
    if (first.empty()) first = "00";
    if (second.empty() && first.size() == 2) {
      second = first.substr(1);
      first = first.substr(0, 1);
    }
    if (second.empty() || !trim(*line).empty()) {
      throw Error(fmt::format("{}: line {} is not two alleles; make the file with komet comet allele_labels",
                              name, lines.line_number()));
    }
    alleles.push_back({std::string(first), std::string(second == first ? "X" : second)});
  }
  return alleles;
}

bool fits(const CometRecords::Entry& entry, int way, Index vectors) {
  const auto named = std::span(entry.vectors).first(way);
  return std::ranges::all_of(
      named, [&](Index vector) { return vector < vectors && std::ranges::count(named, vector) == 1; });
}

void append_line(const CometRecords::Entry& entry, const CometRecords& format, const Labels& labels,
                 std::string& text) {
  std::vector<std::pair<Index, int>> falling(format.way);
  for (int place = 0; place < format.way; ++place)
    falling[place] = {entry.vectors[place], entry.alleles[place]};
  std::ranges::sort(falling, std::greater());
  for (const auto& [vector, allele] : falling) {
    text += format.has_alleles ? fmt::format("{} {} ", vector, allele) : fmt::format("{} ", vector);
  }
  for (const auto& [vector, allele] : falling) {
    text += labels.ids[vector];
    if (format.has_alleles) text.append("_").append(labels.alleles[vector][allele]);
    text += ' ';
  }
  text += fmt::format("{:.6f}\n", entry.value);
}

void write_lines(const File& input, const CometRecords& format, const Labels& labels, File& output) {
  const Index record_bytes = format.words() * Index{sizeof(std::uint32_t)};
  if (input.size() % record_bytes != 0) {
    throw Error(
        fmt::format("{}: {} bytes are no whole number of {}-way records; check the way, and that the "
                    "file is complete",
                    input.name(), input.size(), format.way));
  }
  const Index records = input.size() / record_bytes;
  constexpr Index step = Index{1} << 14;
  std::vector<std::uint32_t> words;
  for (Index first = 0; first < records; first += step) {
    const Index count = std::min(step, records - first);
    words.resize(count * format.words());
    input.read_at(first * record_bytes, std::as_writable_bytes(std::span(words)));
    std::string text;
    for (Index place = 0; place < count; ++place) {
      const CometRecords::Entry entry = format.decode(std::span(words).subspan(place * format.words()));
      if (!fits(entry, format.way, std::ssize(labels.ids))) {
        throw Error(
            fmt::format("{}: record {} does not name {} of the {} vectors that have labels; check the "
                        "metric, the way and the label files",
                        input.name(), first + place + 1, format.way, labels.ids.size()));
      }
      append_line(entry, format, labels, text);
    }
    output.write(text);
  }
}

}  // namespace

void postprocess(const Metric& metric, int way, const ResultFiles& files, const std::string& output) {
  if (way != 2 && way != 3) throw UsageError(fmt::format("{} is no way; give 2 or 3", way));
  const CometRecords format{.way = way, .has_alleles = info_of(metric).has_cells};
  const auto& [allele_file, id_file, record_file] = files;
  detail::OutputFiles outputs({allele_file, id_file, record_file});

  Labels labels;
  labels.ids = read_ids(id_file);
  if (format.has_alleles) {
    labels.alleles = read_alleles(allele_file);
    if (labels.alleles.size() != labels.ids.size()) {
      throw Error(fmt::format("{} has {} lines, and {} has {}; make both from the same .tped", allele_file,
                              labels.alleles.size(), id_file, labels.ids.size()));
    }
  }
  write_lines(File::open(record_file), format, labels, outputs.add(output).file());
  outputs.commit();
}

}  // namespace komet::comet
