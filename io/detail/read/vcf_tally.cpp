#include <cstdlib>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/files/file_version.hpp>
#include <komet/io/detail/read/vcf_tally.hpp>
#include <komet/io/detail/store/encoding.hpp>

namespace komet::detail {
namespace {

/// It must rise when the bytes of a tally change, or the rules for skipping records and making labels do.
constexpr int tally_version = 1;

std::filesystem::path users_cache() {
  const auto folder_in = [](const char* variable) {
    const char* const value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): no thread sets any.
    return std::filesystem::path(value != nullptr && *value == '/' ? value : "");
  };
  if (std::filesystem::path cache = folder_in("XDG_CACHE_HOME"); !cache.empty()) return cache;
  const std::filesystem::path home = folder_in("HOME");
  return home.empty() ? home : home / ".cache";
}

std::string encode_tally(const VcfTally& tally) {
  std::string bytes;
  put_number(bytes, std::ssize(tally.contigs));
  for (const VcfTally::Contig& contig : tally.contigs) {
    put_text(bytes, contig.name);
    for (const Index number : {contig.end, contig.variants, contig.last_position, std::ssize(contig.marks)})
      put_number(bytes, number);
    for (const VcfTally::Mark& mark : contig.marks) {
      for (const Index number : {mark.place.offset, mark.place.lines, mark.record}) put_number(bytes, number);
    }
  }
  put_number(bytes, std::ssize(tally.ids));
  for (const auto& [record, id] : tally.ids) {
    put_number(bytes, record);
    put_text(bytes, id);
  }
  put_fixed(bytes, checksum_of(bytes));
  return bytes;
}

VcfTally decode_tally(std::string_view encoded) {
  Decoder bytes(encoded, "the tally");
  VcfTally tally;
  for (Index contigs = bytes.length(); contigs > 0; --contigs) {
    VcfTally::Contig contig{std::string(bytes.text()), bytes.number(), bytes.number(), bytes.number()};
    contig.marks.resize(bytes.length());
    bytes.require(!contig.marks.empty());
    for (VcfTally::Mark& mark : contig.marks) mark = {{bytes.number(), bytes.number()}, bytes.number()};
    tally.contigs.push_back(std::move(contig));
  }
  for (Index ids = bytes.length(); ids > 0; --ids) {
    const Index record = bytes.number();
    tally.ids.emplace_hint(tally.ids.end(), record, bytes.text());
  }
  const auto checksum = bytes.fixed<std::uint32_t>();
  bytes.require(checksum == checksum_of(encoded.substr(0, encoded.size() - sizeof checksum)));
  return tally;
}

}  // namespace

std::filesystem::path tally_path(const std::filesystem::path& vcf, const InputOptions& options) {
  const std::filesystem::path cache = users_cache();
  if (cache.empty()) return {};
  const File file = File::open(vcf);
  const timespec written = file.status().st_mtim;
  return cache / "komet" / "tallies" /
         fmt::format("{}-{}-{}.{}-{:08x}-{:d}{:d}", tally_version, file.size(), written.tv_sec,
                     written.tv_nsec, spread_checksum(file, 16, Index{16} << 10), options.filters.pass_only,
                     options.gt_as_written);
}

std::optional<VcfTally> load_tally(const std::filesystem::path& path) try {
  const File file = File::open(path);
  std::string bytes(file.size(), '\0');
  file.read_at(0, std::as_writable_bytes(std::span(bytes)));
  return decode_tally(bytes);
} catch (const Error&) {
  return std::nullopt;
}

bool save_tally(const VcfTally& tally, const std::filesystem::path& path) {
  std::error_code failure;
  std::filesystem::create_directories(path.parent_path(), failure);
  // A tally tells of data that may be for this user alone.
  if (!failure) std::filesystem::permissions(path.parent_path(), std::filesystem::perms::owner_all, failure);
  if (failure || path.empty()) return false;
  // Other ranks and runs may be reading or writing the same one.
  const std::filesystem::path unfinished = fmt::format("{}.{}", path.native(), ::getpid());
  try {
    File file = File::create(unfinished);
    file.write(encode_tally(tally));
    file.close();
  } catch (const Error&) {
    std::filesystem::remove(unfinished, failure);
    return false;
  }
  std::filesystem::rename(unfinished, path, failure);
  return !failure;
}

}  // namespace komet::detail
