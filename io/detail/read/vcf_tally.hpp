#pragma once

// An index says where a region starts, but not how many records come before it, nor which of its IDs occur
// elsewhere too. Rows need both, so they are found in one pass over the file, and kept for later runs.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <komet/io/detail/read/variant_file.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

struct VcfTally {
  /// A record at which reading can start.
  struct Mark {
    Bookmark place;
    Index record = 0;
  };

  struct Contig {
    std::string name;
    Index end = 0;       ///< The number of the record after its last.
    Index variants = 0;  ///< Its records that are not skipped.
    Index last_position = 0;
    std::vector<Mark> marks{};  ///< Its first record, and then one every so many bytes.
  };

  std::vector<Contig> contigs;  ///< In the order of the file. Empty if it can be read only as a whole.
  /// By record, what must stand for a repeated ID if a part of the file is to get the labels of the whole.
  std::map<Index, std::string> ids;
};

/// The place in the user's cache for this version of the file, as these options read it. It is empty if the
/// user has no cache.
std::filesystem::path tally_path(const std::filesystem::path& vcf, const InputOptions& options);

/// Unset if there is none, or it is damaged.
std::optional<VcfTally> load_tally(const std::filesystem::path& path);

/// False if it cannot be written.
bool save_tally(const VcfTally& tally, const std::filesystem::path& path);

}  // namespace komet::detail
