#pragma once

// What PLINK's text files share: .bim, .fam, .tped and .tfam.

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <komet/io/detail/line_reader.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// Takes the first field off a line. It is empty if the line has no more.
constexpr std::string_view take_field(std::string_view& line) {
  const auto begin = std::ranges::find_if_not(line, is_blank);
  const auto end = std::find_if(begin, line.end(), is_blank);
  line = {end, line.end()};
  return {begin, end};
}

/// The position in the fourth field of the line just read.
Index parse_position(std::string_view field, const LineReader& lines);

/// The file beside `path` with this extension, in upper case if that of `path` is.
std::filesystem::path companion_of(const std::filesystem::path& path, std::string_view extension);

/// A .fam or .tfam. The lists are those of `Input`.
struct Family {
  Index size = 0;
  std::vector<std::string> samples;
  std::vector<std::string> families;
  std::vector<std::string> pedigrees;

  template <class Element>
  void move_to(Input<Element>& input) {
    input.samples = std::move(samples);
    input.families = std::move(families);
    input.pedigrees = std::move(pedigrees);
  }
};

Family read_family(LineReader& fam, bool with_names);

/// Reads a .bim into `labels`, if they are given, and returns the number of variants.
Index read_variants(LineReader& bim, Labels* labels);

}  // namespace komet::detail
