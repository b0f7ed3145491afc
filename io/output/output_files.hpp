#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <vector>

#include <komet/io/detail/file.hpp>
#include <komet/io/output/destination.hpp>
#include <komet/io/output/unfinished_file.hpp>

namespace komet::detail {

/// One output of a run. A regular file is written under a temporary name beside its target.
class OutputFile {
 public:
  explicit OutputFile(Destination destination);

  [[nodiscard]] File& file() { return file_; }
  [[nodiscard]] const Destination& destination() const { return destination_; }

  /// The folder that the file lies in; empty for a device, a pipe or a descriptor.
  [[nodiscard]] std::filesystem::path folder() const;

 private:
  friend class OutputFiles;

  File open();
  void publish();

  Destination destination_;
  std::optional<UnfinishedFile> unfinished_;
  File file_;
};

/// All the outputs of a run. None gets its name, and no older file is touched, before `commit`.
class OutputFiles {
 public:
  /// `inputs` are the files that no output may be.
  explicit OutputFiles(std::vector<std::filesystem::path> inputs = {}) : inputs_(std::move(inputs)) {}

  /// Opens the output now, so that a bad name is heard of before any work. `-` is standard output.
  OutputFile& add(const std::filesystem::path& name);

  /// Gives up an output, and leaves any older file of its name as it is.
  void discard(const OutputFile& output) {
    outputs_.remove_if([&](const OutputFile& each) { return &each == &output; });
  }

  /// Gives the files their names, last to first: whoever sees the first can rely on the rest.
  void commit();

 private:
  std::vector<std::filesystem::path> inputs_;
  std::list<OutputFile> outputs_;
};

}  // namespace komet::detail
