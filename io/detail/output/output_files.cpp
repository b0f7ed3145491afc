#include <cerrno>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/output/output_files.hpp>
#include <komet/io/detail/output/renaming.hpp>

namespace komet::detail {

OutputFile::OutputFile(Destination destination) : destination_(std::move(destination)), file_(open()) {}

std::filesystem::path OutputFile::folder() const {
  return unfinished_ ? destination_.path.parent_path() : std::filesystem::path();
}

std::filesystem::path OutputFile::draft() const {
  return unfinished_ ? unfinished_->path() : std::filesystem::path();
}

File OutputFile::open() {
  const auto& [kind, path, name] = destination_;
  if (kind == Destination::Kind::stream) return File::create(path, name);
  if (kind == Destination::Kind::descriptor) {
    // Opening the path again would empty a file that the shell opened for appending.
    const int descriptor = std::stoi(path.filename());
    if (descriptor == STDOUT_FILENO) return File::standard_output();
    File file = File::create("/dev/null", name);
    if (::dup2(descriptor, file.descriptor()) < 0) throw_file_error("write", name, errno);
    return file;
  }

  // Renaming asks only the folder's permission, and would replace a file that its owner has protected.
  struct stat older{};
  const bool replaces = ::stat(path.c_str(), &older) == 0;
  if (replaces && ::access(path.c_str(), W_OK) != 0) throw_file_error("write", name, errno);
  File file = File::create(unfinished_.emplace(path.parent_path()).path(), name);
  // A file system without permissions refuses this, and loses nothing.
  if (replaces) ::fchmod(file.descriptor(), older.st_mode & ACCESSPERMS);
  return file;
}

OutputFile& OutputFiles::add(const std::filesystem::path& name) {
  Destination destination = find_destination(name);
  inputs_.check_spared_by(destination);
  for (const OutputFile& output : outputs_) {
    if (is_same_file(destination.path, output.destination().path)) {
      throw UsageError(fmt::format("two outputs, {} and {}, are the same file; give each its own name",
                                   output.destination().name, destination.name));
    }
  }
  return outputs_.emplace_back(std::move(destination));
}

void OutputFiles::close() {
  for (OutputFile& output : outputs_) {
    if (!output.draft().empty()) output.file().sync();
    output.file().close();
  }
  inputs_.check_unchanged();
  is_closed_ = true;
}

void OutputFiles::commit() {
  if (!is_closed_) close();
  std::vector<Renaming> renamings;
  for (const OutputFile& output : outputs_) {
    const Destination& destination = output.destination();
    if (!output.draft().empty()) renamings.push_back({output.draft(), destination.path, destination.name});
  }
  rename_together(renamings);
}

}  // namespace komet::detail
