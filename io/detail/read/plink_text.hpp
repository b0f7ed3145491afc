#pragma once

// What PLINK's text files share: .bim, .fam, .tped and .tfam.

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include <komet/io/detail/files/line_reader.hpp>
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
  std::vector<std::string> samples{};
  std::vector<std::string> families{};
  std::vector<std::string> pedigrees{};
  bool lacks_ending = false;  ///< Its last line does.

  template <class Element>
  void move_to(Input<Element>& input) {
    input.samples = std::move(samples);
    input.families = std::move(families);
    input.pedigrees = std::move(pedigrees);
  }
};

Family read_family(LineReader& fam, bool with_names);

/// What a .bim says beside its labels.
struct Variants {
  Index size = 0;
  std::vector<Index> ignored;  ///< Those with a negative position, which is PLINK's mark for leaving one out.
  bool lacks_ending = false;
};

/// Reads a .bim into `labels`, if they are given, which then take those of the `wanted` variants.
Variants read_variants(LineReader& bim, Labels* labels,
                       Range wanted = {0, std::numeric_limits<Index>::max()});

/// Counts the `ignored` of a file's variants in a note, or refuses the file if they are `all` of them.
void note_ignored(Index ignored, Index all, const std::string& file, std::vector<InputNote>& notes);

/// PLINK writes `0` where it has no allele, and PLINK 2 writes `.` too.
constexpr bool is_no_allele(std::string_view allele) { return allele == "0" || allele == "."; }

/// What `komet convert` calls a table's alleles 0 and 1, since PLINK would take the first for none.
inline constexpr std::array<std::string_view, 2> table_alleles{"A", "B"};

}  // namespace komet::detail
