#include <cerrno>
#include <system_error>

#include <sys/stat.h>

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/output/destination.hpp>

namespace komet::detail {

namespace fs = std::filesystem;

Destination find_destination(const fs::path& name) {
  if (name == "-") return {Destination::Kind::descriptor, "/dev/fd/1", "standard output"};

  // Links are followed one at a time, since the last may dangle or may stand for a descriptor.
  constexpr int most_links = 40;
  fs::path path = name;
  for (int links = 0; links < most_links; ++links) {
    std::error_code failure;
    const fs::path folder = fs::canonical(path.has_parent_path() ? path.parent_path() : ".", failure);
    if (failure) throw_file_error("create", name.native(), failure.value());
    path = folder / path.filename();

    const fs::file_status status = fs::symlink_status(path, failure);
    if (!fs::status_known(status)) throw_file_error("create", name.native(), failure.value());
    if (fs::is_directory(status)) throw_file_error("write", name.native(), EISDIR);
    if (!fs::is_symlink(status)) {
      return {fs::is_other(status) ? Destination::Kind::stream : Destination::Kind::file, path, name};
    }
    if (folder == fs::canonical("/proc/self/fd", failure)) return {Destination::Kind::descriptor, path, name};
    path = folder / fs::read_symlink(path);
  }
  throw_file_error("create", name.native(), ELOOP);
}

bool is_same_file(const fs::path& first, const fs::path& second) {
  struct stat one{};
  struct stat other{};
  if (::stat(first.c_str(), &one) != 0 || ::stat(second.c_str(), &other) != 0) return first == second;
  return one.st_dev == other.st_dev && one.st_ino == other.st_ino && !S_ISCHR(one.st_mode);
}

}  // namespace komet::detail
