#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/output/unfinished_file.hpp>
#include <komet/io/detail/store/chunk_reader.hpp>
#include <komet/io/detail/store/encoding.hpp>
#include <komet/io/detail/store/store_folder.hpp>

namespace komet::detail {
namespace {

namespace fs = std::filesystem;

bool is_absent(const fs::path& path) {
  return ::access(path.c_str(), F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

std::optional<std::string> read_if_present(const fs::path& path) {
  if (is_absent(path)) return std::nullopt;
  const File file = File::open(path);
  std::string bytes(file.size(), '\0');
  file.read_at(0, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

/// Hidden ones are left out: those are unfinished, whether Komet or rsync is writing them.
std::vector<std::string> names_in(const fs::path& folder) {
  std::error_code failure;
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    if (std::string name = entry.path().filename(); !name.starts_with('.')) names.push_back(std::move(name));
  }
  if (failure) throw_file_error("read", folder.native(), failure.value());
  std::ranges::sort(names);
  return names;
}

enum class Older : std::uint8_t { keep, replace };

void publish(const fs::path& path, const ByteStream& stream, Older older) {
  const UnfinishedFile draft(path.parent_path());
  File file = File::create(draft.path(), path.native());
  stream([&](std::string_view bytes) { file.write(bytes); });
  file.sync();
  file.close();
  // A link never replaces a file, so of two jobs that start together just one wins. Not every disk has them.
  const bool is_there =
      older == Older::keep && (::link(draft.path().c_str(), path.c_str()) == 0 || errno == EEXIST);
  if (!is_there && std::rename(draft.path().c_str(), path.c_str()) != 0) {
    throw_file_error("create", path.native(), errno);
  }
  make_durable(path.parent_path());
}

void publish(const fs::path& path, std::string_view bytes, Older older) {
  publish(path, [&](const auto& take) { take(bytes); }, older);
}

fs::path round_path(const fs::path& folder, Index search) {
  return folder / fmt::format("{}{}", search, round_extension);
}

/// The two checksums that a round's file begins with.
std::string round_header(const Manifest& manifest, std::string_view counts) {
  std::string header;
  put_fixed(header, std::array{manifest.checksum, checksum_of(counts)});
  return header;
}

}  // namespace

bool is_store_name(const fs::path& path) {
  return (path.has_filename() ? path : path.parent_path()).extension() == ".komet";
}

bool is_part_of_store(const fs::path& file, const fs::path& folder) {
  std::error_code unreadable;
  const fs::path target = fs::weakly_canonical(file, unreadable);
  const std::string name = target.filename();
  return (name == manifest_name || name == labels_name || name == ranking_name ||
          name.ends_with(chunks_extension) || name.ends_with(round_extension)) &&
         fs::equivalent(target.has_parent_path() ? target.parent_path() : ".", folder, unreadable);
}

void make_store_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directory(folder, failure);
  if (failure == std::errc::file_exists) {
    throw Error(fmt::format("{} is a file, and a store is a folder; give -o another name", folder.native()));
  }
  if (failure) throw_file_error("create", folder.native(), failure.value());

  const std::vector<std::string> names = names_in(folder);
  if (std::ranges::binary_search(names, std::string(manifest_name))) return;
  for (const std::string& name : names) {
    if (name == labels_name || name == ranking_name || name.ends_with(chunks_extension) ||
        name.ends_with(round_extension))
      continue;
    throw Error(fmt::format("{} is no store, and holds other files, such as {}; give -o another name",
                            folder.native(), name));
  }
}

std::optional<Manifest> read_manifest(const fs::path& folder) {
  const std::optional<std::string> text = read_if_present(folder / manifest_name);
  if (!text) return std::nullopt;
  return parse_manifest(*text, folder / manifest_name);
}

std::string establish_manifest(const fs::path& folder, const std::string& text) {
  const fs::path path = folder / manifest_name;
  make_store_folder(folder);
  if (!read_if_present(path)) {
    // Chunks that have lost their manifest must not be given another job's, which would lock their own out.
    for (const std::string& name : chunk_file_names(folder)) {
      StoreContents unused;
      scan_chunk_file(folder / name, parse_manifest(text, path), {}, unused);
    }
    publish(path, text, Older::keep);
    make_durable(folder / "..");
  }
  std::string stored = read_if_present(path).value_or("");
  const std::string difference = first_difference(parse_manifest(stored, path), parse_manifest(text, path));
  if (difference.empty()) return stored;
  throw Error(fmt::format("{} holds another job: {}", folder.native(), difference));
}

bool has_labels(const fs::path& folder, const Manifest& manifest) {
  if (is_absent(folder / labels_name)) return false;
  const File file = File::open(folder / labels_name);
  std::uint32_t checksum = 0;
  std::string bytes;
  for (Index done = 0; done < file.size(); done += std::ssize(bytes)) {
    bytes.resize(std::min(file.size() - done, Index{1} << 20));
    file.read_at(done, std::as_writable_bytes(std::span(bytes)));
    checksum = checksum_of(bytes, checksum);
  }
  return checksum == manifest.labels_checksum;
}

void write_labels(const fs::path& folder, const ByteStream& encoded) {
  publish(folder / labels_name, encoded, Older::replace);
}

void establish_ranking(const fs::path& folder, const std::string& text) {
  if (read_if_present(folder / ranking_name) != text) publish(folder / ranking_name, text, Older::replace);
}

Labels read_labels(const fs::path& folder, const Manifest& manifest) {
  const std::string path = folder / labels_name;
  const std::optional<std::string> bytes = read_if_present(path);
  if (!bytes || checksum_of(*bytes) != manifest.labels_checksum) {
    throw Error(
        fmt::format("{} is {}; copy it from the first rank's node, or run the search again with --resume",
                    path, bytes ? "damaged: its checksum is not the manifest's" : "missing"));
  }
  return decode_labels(Decoder(*bytes, path), manifest.vectors);
}

void write_round(const fs::path& folder, const Manifest& manifest, Index search, const std::string& counts) {
  publish(round_path(folder, search), round_header(manifest, counts) + counts, Older::replace);
}

std::optional<std::string> read_round(const fs::path& folder, const Manifest& manifest, Index search) {
  const std::string bytes = read_if_present(round_path(folder, search)).value_or("");
  std::string counts = bytes.substr(std::min(bytes.size(), 2 * sizeof(std::uint32_t)));
  if (!bytes.starts_with(round_header(manifest, counts))) return std::nullopt;
  return counts;
}

std::vector<std::string> chunk_file_names(const fs::path& folder) {
  std::vector<std::string> names = names_in(folder);
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(chunks_extension); });
  return names;
}

}  // namespace komet::detail
