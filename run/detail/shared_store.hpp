#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <komet/comm/communicator.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/io/detail/store/store_folder.hpp>

namespace komet::detail {

/// A store as the ranks of a run see it: one folder, or on node-local disks several of the same name. All
/// that is not `const` is collective.
class SharedStore {
 public:
  /// Makes the folder, and refuses one that holds a store unless the run `may_continue` it.
  SharedStore(std::filesystem::path folder, bool may_continue, const Communicator& world);
  /// Removes the folder if the run put nothing in it.
  ~SharedStore();
  SharedStore(const SharedStore&) = delete;
  SharedStore& operator=(const SharedStore&) = delete;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] bool is_one_folder() const { return sharers_ == ranks_.size(); }
  [[nodiscard]] int disks() const { return is_one_folder() ? 1 : nodes_; }

  /// What an earlier run left in rank 0's folder. Only rank 0 has it.
  [[nodiscard]] const std::optional<Manifest>& earlier() const { return earlier_; }

  /// The same on every rank.
  [[nodiscard]] bool is_begun() const { return is_begun_; }

  /// Those of `wanted` that no rank's folder holds, for the job of rank 0's `manifest`. Throws if a folder is
  /// another job's.
  std::vector<Range> missing_units(const Manifest& manifest, Range wanted);

  /// Gives every folder rank 0's manifest, and rank 0's the encoded labels. Returns the manifest as stored.
  /// The stream is collective, and gives its bytes on rank 0 only.
  Manifest establish(const Manifest& manifest, const ByteStream& labels);

 private:
  [[nodiscard]] bool keeps_own_folder() const { return ranks_.rank() == 0 || sharer_ < 0; }

  std::filesystem::path folder_;
  Ranks& ranks_;
  int nodes_;
  int sharers_ = 0;  ///< The ranks that see rank 0's folder.
  int sharer_ = -1;  ///< This rank's number among them, if it is one.
  std::optional<Manifest> earlier_;
  bool is_begun_ = false;
};

}  // namespace komet::detail
