#pragma once

#include <filesystem>
#include <utility>
#include <vector>

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/output/destination.hpp>

namespace komet::detail {

/// The files that a command reads, as they were before it opened any of them.
class InputFiles {
 public:
  /// `-` is standard input, and a folder is a store. A name that leads to neither a regular file nor a folder
  /// is passed over.
  explicit InputFiles(const std::vector<std::filesystem::path>& names);

  /// Throws a `UsageError` if writing there would spoil one of them.
  void check_spared_by(const Destination& output) const;

  /// Throws if one has been written to, or its name now leads to another file. A store has its own checksums.
  void check_unchanged() const;

 private:
  std::vector<std::filesystem::path> paths_;
  std::vector<File> held_;  ///< Open, so that no new file can take the number of one that is removed.
  /// Those of many inputs that are not held open. They go by their numbers, sizes and times alone.
  std::vector<std::pair<std::filesystem::path, struct stat>> closed_;
  std::vector<std::filesystem::path> stores_;
};

}  // namespace komet::detail
