#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <komet/core/detail/file_sync.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/files/file_version.hpp>
#include <komet/io/detail/files/pieces.hpp>
#include <komet/io/detail/tasks.hpp>
#include <komet/io/file_error.hpp>

namespace komet::detail {
namespace {

std::string_view way_out(int code) {
  switch (code) {
    case ENOSPC:
    case EDQUOT:
      return "; the disk is full, so free some space or use a folder on another disk";
    case EFBIG:
      return "; raise the limit on file size (ulimit -f) or write less";
    case EMFILE:
      return "; raise the limit on open files (ulimit -n), or join the inputs in batches with komet convert";
    default:
      return "";
  }
}

int checked(int result, std::string_view action, std::string_view name) {
  if (result < 0) throw_file_error(action, name, errno);
  return result;
}

}  // namespace

void throw_file_error(std::string_view action, std::string_view name, int code) {
  throw FileError(
      fmt::format("cannot {} {}: {}{}", action, name, std::generic_category().message(code), way_out(code)),
      code);
}

void throw_changed(std::string_view name) {
  throw Error(fmt::format(
      "{} was changed during the run; run again once nothing is writing it. A store can be resumed "
      "only with the input that it was begun with",
      name));
}

void make_durable(const std::filesystem::path& path) {
  if (const int code = sync_path(path)) throw_file_error("write", path.native(), code);
}

File::File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      name_(std::move(other.name_)),
      version_(std::move(other.version_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  std::swap(version_, other.version_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::watched() && {
  if (S_ISREG(status().st_mode)) version_ = std::make_unique<FileVersion>(*this);
  return std::move(*this);
}

File File::open(const std::filesystem::path& path) { return open_growing(path).watched(); }

File File::open_growing(const std::filesystem::path& path) {
  File file(checked(::open(path.c_str(), O_RDONLY | O_CLOEXEC), "open", path.native()), path.native());
  if (S_ISDIR(file.status().st_mode)) throw_file_error("read", file.name(), EISDIR);
  return file;
}

File File::create(const std::filesystem::path& path, const std::string& name) {
  const std::string& shown = name.empty() ? path.native() : name;
  return {checked(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), "create", shown),
          shown};
}

File File::temporary(const std::filesystem::path& folder) {
  std::error_code failure;
  const std::filesystem::path place = folder.empty() ? std::filesystem::temp_directory_path(failure) : folder;
  if (failure) throw_file_error("use", "the temporary folder that TMPDIR names", failure.value());

  const std::string name = "a temporary file in " + place.native();
  std::string pattern = place / "komet-XXXXXX";
  File file(checked(::mkostemp(pattern.data(), O_CLOEXEC), "create", name), name);
  checked(::unlink(pattern.c_str()), "create", name);
  return file;
}

File File::standard_input() {
  return File(checked(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "read", "standard input"), "standard input")
      .watched();
}

File File::standard_output() {
  return {checked(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "write", "standard output"), "standard output"};
}

struct stat File::status() const {
  struct stat found{};
  checked(::fstat(descriptor_, &found), "read", name_);
  return found;
}

Index File::size() const {
  const struct stat found = status();
  if (!S_ISREG(found.st_mode)) {
    throw Error(
        fmt::format("{}: this format cannot be read from a pipe or device; save it to a file", name_));
  }
  return found.st_size;
}

void File::read_at(Index offset, std::span<std::byte> bytes) const {
  fill(offset, bytes);
  check_unchanged();
}

void File::read_rows(Index offset, Index stride, Index width, std::span<std::byte> bytes) const {
  const Index step = width == stride ? std::ssize(bytes) : width;
  for (; !bytes.empty(); bytes = bytes.subspan(step), offset += stride) fill(offset, bytes.first(step));
  check_unchanged();
}

Index File::read(std::span<std::byte> bytes) {
  Index filled = 0;
  while (filled < std::ssize(bytes)) {
    const ssize_t count = ::read(descriptor_, bytes.data() + filled, bytes.size() - filled);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw_file_error("read", name_, errno);
    if (count == 0) break;
    filled += count;
  }
  check_unchanged();
  return filled;
}

Index File::read_on_threads(std::span<std::byte> bytes) {
  if (!version_) return 0;
  const Index start = ::lseek(descriptor_, 0, SEEK_CUR);
  if (start < 0) return 0;
  const Range all{0, std::clamp<Index>(size() - start, 0, std::ssize(bytes))};
  run_tasks("komet::read_text", divide_up(all.size(), piece_bytes), [&](Index number, int /*worker*/) {
    const Range piece = piece_of(all, piece_bytes, number);
    fill(start + piece.begin, bytes.subspan(piece.begin, piece.size()));
  });
  if (::lseek(descriptor_, all.size(), SEEK_CUR) < 0) throw_file_error("read", name_, errno);
  check_unchanged();
  return all.size();
}

void File::check_unchanged() const {
  if (version_ && !version_->still_holds(*this)) throw_changed(name_);
}

void File::fill(Index offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw_file_error("read", name_, errno);
    if (count == 0) {
      check_unchanged();
      throw Error(
          fmt::format("{}: byte {} lies past the end; was the file changed during the run?", name_, offset));
    }
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void File::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw_file_error("write", name_, errno);
    bytes = bytes.subspan(count);
  }
}

void File::write_at(Index offset, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw_file_error("write", name_, errno);
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void File::sync() {
  if (const int code = sync_descriptor(descriptor_)) throw_file_error("write", name_, code);
}

// Only a hint: `sync` reports any failure.
void File::start_sync() const { ::sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE); }

void File::close() {
  if (descriptor_ >= 0) checked(::close(std::exchange(descriptor_, -1)), "write", name_);
}

}  // namespace komet::detail
