#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <komet/io/detail/files/file.hpp>
#include <komet/io/input.hpp>

// A label file holds what a binary format has no room for. It is tab-separated, with a line for each row or
// column, under a header that has `id`, and may have `record`, and `chrom` with `pos`. Those that Komet
// writes also have `data_checksum`, which ties them to their data wherever the two are copied.

namespace komet::detail {

inline std::filesystem::path row_labels_of(const std::filesystem::path& data) {
  return data.native() + ".rows";
}

inline std::filesystem::path column_labels_of(const std::filesystem::path& data) {
  return data.native() + ".columns";
}

/// Nothing if there is no such file. An `Error` unless it has `count` entries, or if it was written for other
/// data. One that cannot tell, and is older than its data, gets a note. Of a `share` it gives only those
/// entries, and leaves the data to whoever takes the first.
std::optional<Labels> read_label_file(const std::filesystem::path& path, Index count,
                                      std::vector<InputNote>& notes, std::optional<Range> share = {});

/// Says so if the record numbers that `path` gave are not the vectors' own.
void note_renumbering(const Labels& labels, const std::filesystem::path& path, std::vector<InputNote>& notes);

/// The same for so many vectors, if they are known not to be.
void note_renumbered(Index count, const std::filesystem::path& path, std::vector<InputNote>& notes);

/// `labels` has records and IDs. `data` is the finished file that they are of; empty for a pipe.
void write_label_file(const Labels& labels, bool with_places, const std::filesystem::path& data, File& file);

/// Writes `count` lines, each as `append(number, text)` adds it.
template <class Append>
void write_lines(File& file, Index count, const Append& append) {
  constexpr std::size_t buffer_bytes = std::size_t{1} << 20;
  std::string text;
  for (Index number = 0; number < count; ++number) {
    append(number, text);
    text += '\n';
    if (text.size() < buffer_bytes && number + 1 < count) continue;
    file.write(text);
    text.clear();
  }
}

}  // namespace komet::detail
