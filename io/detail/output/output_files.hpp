#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <vector>

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/output/destination.hpp>
#include <komet/io/detail/output/input_files.hpp>
#include <komet/io/detail/output/unfinished_file.hpp>

namespace komet::detail {

/// One output of a run. A regular file is written under a temporary name beside its target.
class OutputFile {
 public:
  explicit OutputFile(Destination destination);

  [[nodiscard]] File& file() { return file_; }
  [[nodiscard]] const Destination& destination() const { return destination_; }

  /// The folder that the file lies in; empty for a device, a pipe or a descriptor.
  [[nodiscard]] std::filesystem::path folder() const;

  /// Where what has been written can be read before it has its name; empty likewise.
  [[nodiscard]] std::filesystem::path draft() const;

 private:
  File open();

  Destination destination_;
  std::optional<UnfinishedFile> unfinished_;
  File file_;
};

/// All the outputs of a run. None gets its name, and no older file is touched, before `commit`.
class OutputFiles {
 public:
  /// `inputs` names all that the command reads, as for `InputFiles`. No output may be one of them.
  explicit OutputFiles(const std::vector<std::filesystem::path>& inputs = {}) : inputs_(inputs) {}

  [[nodiscard]] const InputFiles& inputs() const { return inputs_; }

  /// Opens the output now, so that a bad name is heard of before any work. `-` is standard output.
  OutputFile& add(const std::filesystem::path& name);

  /// Gives up an output, and leaves any older file of its name as it is.
  void discard(const OutputFile& output) {
    outputs_.remove_if([&](const OutputFile& each) { return &each == &output; });
  }

  /// Puts the files on disk, and throws if an input has changed. Nothing can be written after it.
  void close();

  /// Closes the files if need be, and gives them their names, as `rename_together` does.
  void commit();

 private:
  InputFiles inputs_;
  std::list<OutputFile> outputs_;
  bool is_closed_ = false;
};

}  // namespace komet::detail
