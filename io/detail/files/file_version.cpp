#include <algorithm>
#include <cerrno>
#include <vector>

#include <unistd.h>
#include <zlib.h>

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/files/file_version.hpp>

namespace komet::detail {
namespace {

/// Times are only compared, so those that are centuries away may wrap.
Index stamp_of(const timespec& time) {
  return static_cast<Index>(static_cast<std::uint64_t>(time.tv_sec) << 30 | time.tv_nsec);
}

std::uint32_t sample_of(const File& file) { return spread_checksum(file, 16, Index{16} << 10); }

}  // namespace

std::uint32_t spread_checksum(const File& file, Index count, Index length) {
  const Index size = file.size();
  const bool is_whole = size <= count * length;
  std::vector<Bytef> bytes(std::min(size, length));
  uLong checksum = 0;
  for (Index number = 0; number < count; ++number) {
    Index offset = is_whole ? number * length : (size - length) * number / (count - 1);
    for (const Index end = std::min(size, offset + length); offset < end;) {
      const ssize_t found = ::pread(file.descriptor(), bytes.data(), end - offset, offset);
      if (found < 0 && errno == EINTR) continue;
      if (found < 0) throw_file_error("read", file.name(), errno);
      if (found == 0) break;
      checksum = crc32_z(checksum, bytes.data(), found);
      offset += found;
    }
  }
  return static_cast<std::uint32_t>(checksum);
}

FileVersion::FileVersion(const File& file) {
  const struct stat status = file.status();
  size_ = status.st_size;
  written_at_ = stamp_of(status.st_mtim);
  touched_at_ = stamp_of(status.st_ctim);
  sample_ = sample_of(file);
}

bool FileVersion::still_holds(const File& file) const {
  const struct stat status = file.status();
  if (status.st_size != size_ || stamp_of(status.st_mtim) != written_at_) return false;
  if (stamp_of(status.st_ctim) == touched_at_) return true;
  // A new mode or link looks the same as a copy that put the old time back, as cp -p may.
  if (sample_of(file) != sample_) return false;
  touched_at_ = stamp_of(status.st_ctim);
  return true;
}

}  // namespace komet::detail
