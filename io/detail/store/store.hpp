#pragma once

#include <filesystem>
#include <vector>

#include <komet/core/labels.hpp>
#include <komet/core/record.hpp>
#include <komet/io/detail/store/chunk_reader.hpp>
#include <komet/io/detail/store/manifest.hpp>
#include <komet/io/detail/store/store_folder.hpp>

namespace komet::detail {

/// Checks all the chunk files of a folder, whether or not they make a whole job.
StoreContents scan_store(const std::filesystem::path& folder, const Manifest& manifest);

/// The results of a finished job, in a `.komet` folder.
class StoreReader {
 public:
  /// Checks every chunk. Throws an `Error` that says what is wrong if a work unit is missing or damaged.
  explicit StoreReader(std::filesystem::path folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  [[nodiscard]] const Histogram& histogram() const { return contents_.histogram; }
  [[nodiscard]] Index compared() const { return contents_.compared; }
  [[nodiscard]] Index undefined() const { return contents_.undefined; }

  /// How many records `read` gives.
  [[nodiscard]] Index record_count() const;

  /// A record's `i`, `j` and `k` are places in these lists.
  [[nodiscard]] Labels labels() const { return read_labels(folder_, manifest_); }

  /// Streams the records as the search would have: in rank order if it had `--top`, and otherwise in no set
  /// order. Returns whether the cut of `--top` fell inside a tie.
  bool read(const ResultSink& sink) const;

 private:
  std::filesystem::path folder_;
  Manifest manifest_;
  StoreContents contents_;
};

}  // namespace komet::detail
