#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/names/matched_sheet.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/detail/unicode.hpp>

namespace komet::detail {

namespace {

/// Samples without names go by their numbers from 0. A sheet that counts from 1 would give each its
/// neighbour's row.
void refuse_numbers_from_1(const MatchedSheet& sheet, const Roster& samples) {
  for (Index sample = 0; sample < samples.size(); ++sample) {
    if (samples.full_name(sample) != std::to_string(sample)) return;
  }
  const std::string beyond = std::to_string(samples.size());
  const auto names_beyond = [&](const NameRow& row) { return row[sheet.columns.name] == beyond; };
  if (std::ranges::count(sheet.sample_of_row, 0) > 0 || std::ranges::none_of(sheet.table.rows, names_beyond))
    return;
  throw Error(
      fmt::format("{}: it numbers the samples from 1 to {}, and the input's go from 0; take 1 off each",
                  sheet.table.file, beyond));
}

}  // namespace

MatchedSheet match_sheet(const std::filesystem::path& path, const Roster& samples,
                         const std::string& sample_column, std::vector<std::string> titles) {
  titles.push_back(sample_column);
  NameTable table = read_name_table(path, NameFile::sheet, samples, titles);
  if (table.rows.empty())
    throw Error(fmt::format("{}: it has no rows; write one for each sample", table.file));
  const SampleColumns columns = find_sample_columns(table, samples, {sample_column});
  MatchedSheet sheet{std::move(table), columns};
  const std::string& file = sheet.table.file;

  Strays strays;
  for (NameRow& row : sheet.table.rows) {
    const std::span<const Index> places = columns.find(row, samples);
    if (places.size() > 1) {
      throw Error(fmt::format("{}: line {}: the input has {} samples called {}; {}", file, row.line,
                              places.size(), excerpt(row[columns.name]),
                              samples.are_unrelated(places)
                                  ? "give the sheet a column of their families, and title the two FID and IID"
                                  : "give each its own name, in the input and here"));
    }
    if (places.empty() && !row[columns.name].empty()) strays.add(columns.full_name(row));
    sheet.sample_of_row.push_back(places.empty() ? -1 : places.front());
    for (std::string& cell : row.cells) cell = comparable(cell);
  }
  if (std::ranges::all_of(sheet.sample_of_row, [](Index sample) { return sample < 0; })) {
    throw Error(
        fmt::format("{}: it names none of the input's samples, such as {}{}; spell them as the input does{}",
                    file, excerpt(samples.size() == 0 ? "" : samples.full_name(0)),
                    strays.count() == 0 ? "" : ", but " + strays.examples(),
                    sample_column.empty() ? "" : ", or give --sample-column another"));
  }
  refuse_numbers_from_1(sheet, samples);
  add_note(sheet.notes, "unmatched_sheet", strays.count(), "name",
           fmt::format("in {} not among the samples: {}", file, strays.examples()));
  return sheet;
}

}  // namespace komet::detail
