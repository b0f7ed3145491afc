#pragma once

#include <optional>
#include <string>
#include <vector>

#include <komet/io/detail/files/csv_reader.hpp>
#include <komet/io/detail/table/preamble.hpp>
#include <komet/io/detail/table/producers.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// What each cell of a table's rows is for.
struct TableLayout {
  Index width = 0;                 ///< The cells of a row, label and dropped columns included.
  Index width_line = 0;            ///< The line that set the width.
  Index header_line = 0;           ///< 0 without a header.
  std::vector<std::string> names;  ///< One for each cell of a row; empty without a header.
  std::vector<Index> value_columns;
  std::vector<Index> records;    ///< Their numbers as vectors, in which counters keep their place.
  Index record_count = 0;        ///< The value columns and the counters.
  std::vector<bool> is_vouched;  ///< For each column, whether `--as-data` names it.
  std::optional<Index>
      label_column;                ///< Unless the options or the producer say, the first that is not dropped.
  bool labels_sure = true;         ///< If not, that column holds labels only if it turns out to be text.
  bool labels_are_places = false;  ///< They are made of that column and the two after it.
  const Producer* producer = nullptr;
  std::optional<Index> level_column;

  /// For messages: its name, or else its number from 1.
  [[nodiscard]] std::string name_of(Index column) const;

  /// The option with the name, or with the number where the name would not single the column out.
  [[nodiscard]] std::string option_for(std::string_view option, Index column) const;
};

/// `first` is the first row of data.
TableLayout find_layout(const std::string& file, const std::optional<CsvRow>& header, const CsvRow& first,
                        const Preamble& preamble, const InputOptions& options, std::vector<InputNote>& notes);

}  // namespace komet::detail
