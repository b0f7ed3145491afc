#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include <komet/core/record.hpp>
#include <komet/io/detail/files/file.hpp>

namespace komet::detail {

/// Puts any number of records in index order. What passes its memory goes to a temporary file as sorted
/// runs, which are merged at the end. Memory is taken only as records arrive.
class Sorter {
 public:
  /// An empty `scratch_folder` means the system's temporary folder.
  Sorter(Index memory, std::filesystem::path scratch_folder);

  void add(std::span<const Record> records);

  /// Streams all the records to `sink`, and leaves the sorter empty.
  void drain(const ResultSink& sink);

  /// The bytes of disk that sorting so many records is sure to need.
  [[nodiscard]] double spill_bytes(double records) const;

 private:
  void sort_chunks();
  void spill();

  Index batch_size_;  ///< Of what a sink gets at once.
  Index capacity_;    ///< Records held at most, and so the length of every spilled run but the last.
  std::filesystem::path scratch_folder_;
  std::vector<std::vector<Record>> chunks_;  ///< Each is sorted by one thread.
  std::vector<Index> chunk_starts_{0};       ///< Among the records held, and where the last chunk ends.
  Index held_ = 0;
  std::optional<File> spill_file_;
  Index spilled_ = 0;
};

}  // namespace komet::detail
