// The three files that hold something for each line of a .tped.

#include <algorithm>
#include <cstdint>
#include <set>
#include <vector>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/output/output_files.hpp>
#include <komet/io/detail/read/plink_text.hpp>
#include <komet/run/tools/comet.hpp>

namespace komet::comet {
namespace {

using detail::take_field;

/// Calls `take(id, calls, lines)` for each line that `preprocess` makes a vector of.
void for_each_site(const std::string& name, const auto& take) {
  detail::LineReader lines(detail::File::open_input(name));
  while (std::optional<std::string_view> line = lines.next()) {
    const std::string_view chromosome = take_field(*line);
    if (chromosome.empty() || chromosome.starts_with('#')) continue;
    const std::string_view id = take_field(*line);
    take_field(*line);
    take_field(*line);
    if (trim(*line).empty()) {
      throw Error(fmt::format("{}: line {} has fewer than five fields; give a .tped", lines.name(),
                              lines.line_number()));
    }
    take(id, *line, lines);
  }
}

void write_output(const std::string& tped, const std::string& output, std::span<const std::byte> bytes) {
  if (bytes.empty()) throw Error(fmt::format("{}: the file is empty", tped));
  detail::OutputFiles outputs({tped});
  outputs.add(output).file().write(bytes);
  outputs.commit();
}

}  // namespace

void line_labels(const std::string& tped, const std::string& output) {
  std::vector<std::string> ids;
  std::size_t width = 0;
  for_each_site(tped, [&](std::string_view id, std::string_view, const detail::LineReader&) {
    ids.emplace_back(id);
    width = std::max(width, id.size());
  });
  std::string text;
  for (const std::string& id : ids) text.append(id).append(width - id.size(), ' ').push_back('\n');
  write_output(tped, output, std::as_bytes(std::span(text)));
}

void allele_labels(const std::string& tped, const std::string& output) {
  std::string text;
  for_each_site(tped, [&](std::string_view id, std::string_view calls, const detail::LineReader& lines) {
    std::set<std::string_view> alleles;
    for (std::string_view token = take_field(calls); !token.empty(); token = take_field(calls)) {
      if (token != "0") alleles.insert(token);
    }
    if (alleles.size() > 2) {
      throw Error(fmt::format("{}: line {}, {}, has more than two alleles; remove such sites", lines.name(),
                              lines.line_number(), detail::excerpt(id)));
    }
    if (alleles.empty()) alleles.insert("0");
    const std::string_view first = *alleles.begin();
    const std::string_view last = *alleles.rbegin();
    text += fmt::format("{}{}{}\n", first, first.size() + last.size() > 2 ? " " : "", last);
  });
  write_output(tped, output, std::as_bytes(std::span(text)));
}

void line_indices(const std::string& tped, const std::string& output) {
  const detail::File file = detail::File::open(tped);
  const Index size = file.size();
  constexpr Index step = Index{1} << 20;
  std::vector<Index> offsets;
  Index line_start = 0;
  bool is_blank_so_far = true;
  std::string text;
  for (Index offset = 0; offset < size; offset += step) {
    text.resize(std::min(step, size - offset));
    file.read_at(offset, std::as_writable_bytes(std::span(text)));
    if (offset == 0 && text.starts_with("\x1F\x8B")) {
      throw Error(fmt::format("{}: lines of a gzip file have no byte offsets; unpack it first", file.name()));
    }
    for (Index place = 0; place < std::ssize(text); ++place) {
      const char letter = text[place];
      if (letter == '\n' || letter == '\r') {
        line_start = offset + place + 1;
        is_blank_so_far = true;
      } else if (is_blank_so_far && !detail::is_blank(letter)) {
        if (letter != '#') offsets.push_back(line_start);
        is_blank_so_far = false;
      }
    }
  }
  write_output(tped, output, std::as_bytes(std::span(offsets)));
}

}  // namespace komet::comet
