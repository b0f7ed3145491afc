#pragma once

// The files of a store. Any number of processes may call these on one folder at once.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <komet/core/labels.hpp>
#include <komet/io/detail/store/manifest.hpp>

namespace komet::detail {

inline constexpr const char* manifest_name = "manifest.json";
inline constexpr const char* labels_name = "labels.bin";
inline constexpr const char* ranking_name = "ranking.json";
inline constexpr const char* chunks_extension = ".chunks";
inline constexpr const char* round_extension = ".round";

/// Whether the name ends in `.komet`, or `.komet/`.
bool is_store_name(const std::filesystem::path& path);

/// Whether a file of this name in `folder` would be a part of its store.
bool is_part_of_store(const std::filesystem::path& file, const std::filesystem::path& folder);

/// Makes the folder unless it is there. Throws if it holds anything but a store, or the beginnings of one.
void make_store_folder(const std::filesystem::path& folder);

/// Unset if the folder has none.
std::optional<Manifest> read_manifest(const std::filesystem::path& folder);

/// Gives the folder this manifest unless it has one, and returns the text of the one that it then has. Throws
/// if that is another job's.
std::string establish_manifest(const std::filesystem::path& folder, const std::string& text);

/// Gives some bytes to `take`, a piece at a time.
using ByteStream = std::function<void(const std::function<void(std::string_view)>& take)>;

/// Whether the folder has the labels of this job, undamaged.
bool has_labels(const std::filesystem::path& folder, const Manifest& manifest);

void write_labels(const std::filesystem::path& folder, const ByteStream& encoded);

/// Likewise for the text of its ranking.
void establish_ranking(const std::filesystem::path& folder, const std::string& text);

Labels read_labels(const std::filesystem::path& folder, const Manifest& manifest);

/// Keeps the counts of one of the searches that `--fdr` makes before its last.
void write_round(const std::filesystem::path& folder, const Manifest& manifest, Index search,
                 const std::string& counts);

/// Unset if they are missing, damaged or another job's.
std::optional<std::string> read_round(const std::filesystem::path& folder, const Manifest& manifest,
                                      Index search);

/// Without the folder, and sorted.
std::vector<std::string> chunk_file_names(const std::filesystem::path& folder);

}  // namespace komet::detail
