#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace komet::detail {

/// A file that is whole and synced, and the name in the same folder that it is to have.
struct Renaming {
  std::filesystem::path draft;
  std::filesystem::path target;
  std::string name;  ///< For messages.
};

/// Renames them all, durably, or after a failure none. Old and new files never stand side by side, even if
/// the process is killed, and whoever sees the first can rely on the rest.
void rename_together(const std::vector<Renaming>& files);

}  // namespace komet::detail
