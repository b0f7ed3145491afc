#pragma once

// The layouts of the programs that write most tables.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <komet/io/detail/files/csv_reader.hpp>

namespace komet::detail {

/// Where a layout has further columns that hold no values.
enum class Extras : std::uint8_t {
  none,
  text_before,     ///< Columns of text may follow those of `Producer::header`.
  after_lineages,  ///< The values' columns are named by lineages, and whatever follows is metadata.
};

/// Which rows are read where the first column gives each a level.
enum class Level : std::uint8_t { none, first, last };

/// Which rows are read where the labels are paths, and some are the start of others.
enum class Nesting : std::uint8_t {
  none,
  taxa,    ///< The species, or else the finest rank.
  strata,  ///< Those at the top, of which the others are each species' part.
};

/// In the lists of words, `|` divides alternatives, and `*` stands for any ending.
struct Producer {
  static constexpr Index by_place = -1;  ///< The label follows, or else is made of the first three cells.

  std::string_view name;    ///< With its article.
  std::string_view header;  ///< The keys of the columns that start its header. None of them holds values.
  Index label = 0;          ///< The one of those that has the labels.
  Extras extras = Extras::none;
  Level level = Level::none;
  Nesting nesting = Nesting::none;
  std::string_view counters{};  ///< The labels of the rows that count what was not assigned.
  std::string_view measures{};  ///< How the names of a sample's columns end, the most telling first.
  std::string_view refusal{};   ///< Why it is no table of vectors, and the way to one.

  [[nodiscard]] Index header_size() const;
};

inline constexpr std::string_view kraken_advice =
    "its columns are different measures, and its taxa nest; make a table with kreport2mpa.py and "
    "combine_mpa.py";

/// The one whose header starts as these names do, or null.
const Producer* find_producer(std::span<const std::string> names);
const Producer* find_producer(const CsvRow& row);

/// Whether the label is that of a counter of `producer`, or of HTSeq or STAR, whose tables users join under
/// any header. `follows_counter` vouches for a label that would be too plain alone.
bool is_counter(std::string_view label, const Producer* producer, bool follows_counter);

/// The words of a list.
std::vector<std::string_view> split(std::string_view list, char separator);

}  // namespace komet::detail
