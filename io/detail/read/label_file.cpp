#include <chrono>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/csv_reader.hpp>
#include <komet/io/detail/files/file_version.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/output/tsv_cell.hpp>
#include <komet/io/detail/read/label_file.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

std::optional<Index> find_column(const CsvRow& header, std::string_view name) {
  for (Index column = 0; column < header.size(); ++column) {
    if (to_lower(header[column]) == name) return column;
  }
  return std::nullopt;
}

[[noreturn]] void refuse(const CsvReader& rows, std::string_view objection) {
  throw Error(
      fmt::format("{}: {}; correct this file of labels, or remove it if the data beside it was replaced",
                  rows.name(), objection));
}

Index number_at(const CsvReader& rows, Index column) {
  if (const auto number = parse_number<Index>(rows.row()[column])) return *number;
  refuse(rows,
         fmt::format("line {}: {} is not a whole number", rows.row().line, excerpt(rows.row()[column])));
}

/// What the checksum covers of larger data. Files keep it, so these must never change.
constexpr Index stretches = 256;
constexpr Index stretch_bytes = Index{64} << 10;

/// The letters before it stop a spreadsheet from seeing a number.
std::string checksum_of_data(const std::filesystem::path& data) {
  return fmt::format("crc-{:08x}", spread_checksum(File::open(data), stretches, stretch_bytes));
}

void check_data(const std::filesystem::path& path, const std::filesystem::path& data,
                std::string_view checksum) {
  if (checksum == checksum_of_data(data)) return;
  throw Error(
      fmt::format("{}: it was written for other data than {} now holds; remove it, or if its labels still "
                  "fit, remove its column data_checksum",
                  path.native(), data.native()));
}

/// The first cell that is filled sets `checksum`, and the others must repeat it.
void take_checksum(const CsvReader& rows, Index column, std::string& checksum) {
  const std::string_view cell = rows.row()[column];
  if (checksum.empty()) checksum = cell;
  if (cell.empty() || cell == checksum) return;
  refuse(rows,
         fmt::format("line {} is cut short, or is of other data than the lines above", rows.row().line));
}

/// No more than a note, since copying changes times, and users may write their labels first.
void note_if_older(const std::filesystem::path& path, const std::filesystem::path& data, Index count,
                   std::vector<InputNote>& notes) {
  std::error_code unreadable;
  const auto labelled = std::filesystem::last_write_time(path, unreadable);
  if (unreadable || labelled + std::chrono::seconds(1) > std::filesystem::last_write_time(data, unreadable))
    return;
  add_note(notes, path.extension() == ".rows" ? "older_row_labels" : "older_column_labels", count, "label",
           fmt::format("taken from {}, which is older than {}; remove it if it is of earlier data",
                       path.native(), data.native()));
}

}  // namespace

std::optional<Labels> read_label_file(const std::filesystem::path& path, Index count,
                                      std::vector<InputNote>& notes, std::optional<Range> share) {
  if (std::error_code failure; !std::filesystem::exists(path, failure)) return std::nullopt;
  LineReader lines(File::open(path));
  // By the header alone, since a single column of labels may hold commas.
  const char delimiter = find_delimiter(lines.preview().substr(0, lines.preview().find('\n')), false);
  CsvReader rows(std::move(lines), delimiter == ' ' ? '\t' : delimiter);
  const CsvRow header = rows.next() ? rows.row() : CsvRow();
  const auto id = find_column(header, "id");
  const auto record = find_column(header, "record");
  const auto chromosome = find_column(header, "chrom");
  const auto position = find_column(header, "pos");
  const auto claim = find_column(header, "data_checksum");
  if (!id) refuse(rows, "the first line must be a header with the column id");

  std::string checksum;
  Labels labels;
  const Range wanted = share.value_or(Range{0, count});
  Index entries = 0;
  for (Index last_record = -1; rows.next(); ++entries) {
    const CsvRow& row = rows.row();
    if (row.size() != header.size()) {
      refuse(rows,
             fmt::format("line {} has {} cells, and the header {}", row.line, row.size(), header.size()));
    }
    if (claim) take_checksum(rows, *claim, checksum);
    if (record) {
      const Index number = number_at(rows, *record);
      if (number <= std::exchange(last_record, number)) {
        refuse(rows, fmt::format("line {}: record numbers must rise from 0 or more", row.line));
      }
    }
    const Index place = chromosome && position ? number_at(rows, *position) : 0;
    if (entries < wanted.begin || entries >= wanted.end) continue;
    labels.ids.push_back(label_in(row[*id]));
    if (record) labels.records.push_back(last_record);
    if (chromosome && position) {
      labels.chromosomes.push_back(label_in(row[*chromosome]));
      labels.positions.push_back(place);
    }
  }
  if (entries != count) refuse(rows, fmt::format("it has {} labels where the data needs {}", entries, count));
  if (wanted.begin > 0) return labels;
  const std::filesystem::path data = std::filesystem::path(path).replace_extension();
  if (!checksum.empty()) check_data(path, data, checksum);
  if (checksum.empty() || File::open(data).size() > stretches * stretch_bytes)
    note_if_older(path, data, count, notes);
  return labels;
}

void note_renumbering(const Labels& labels, const std::filesystem::path& path,
                      std::vector<InputNote>& notes) {
  const Index count = std::ssize(labels.records);
  if (count > 0 && labels.records.back() != count - 1) note_renumbered(count, path, notes);
}

void note_renumbered(Index count, const std::filesystem::path& path, std::vector<InputNote>& notes) {
  add_note(notes, "renumbered_vectors", count, "vector",
           fmt::format("numbered as before the conversion, by {}", path.native()));
}

void write_label_file(const Labels& labels, bool with_places, const std::filesystem::path& data, File& file) {
  const std::string checksum = data.empty() ? "" : checksum_of_data(data);
  file.write(with_places ? "record\tid\tchrom\tpos\tdata_checksum\n" : "record\tid\tdata_checksum\n");
  write_lines(file, std::ssize(labels.ids), [&](Index vector, std::string& text) {
    text += std::to_string(labels.records[vector]) + '\t';
    text += tsv_cell(labels.ids[vector]);
    if (with_places) {
      text += '\t' + tsv_cell(labels.chromosomes[vector]);
      text += '\t' + std::to_string(labels.positions[vector]);
    }
    (text += '\t') += checksum;
  });
}

}  // namespace komet::detail
