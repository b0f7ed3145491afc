// The limits of Linux's control groups. The formats are in proc(5) and cgroups(7).

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>
#include <string>
#include <system_error>
#include <vector>

#include <komet/core/detail/resources.hpp>

namespace komet::detail {
namespace {

namespace fs = std::filesystem;

/// Of version 1, in no fixed order. Version 2 has none.
using Controllers = std::set<std::string>;

struct Mount {
  Controllers controllers;
  fs::path folder;
  fs::path group;  ///< The one that the folder shows. A container has its own there.
};

Controllers controllers_in(const std::string& list) {
  Controllers controllers;
  std::istringstream names(list);
  for (std::string name; std::getline(names, name, ',');) controllers.insert(name);
  return controllers;
}

/// The kernel writes a blank or a backslash as a backslash and three octal digits.
std::string unescaped(std::string path) {
  for (std::size_t place = 0; (place = path.find('\\', place)) != std::string::npos; ++place) {
    path.replace(place, 4, 1, static_cast<char>(std::strtol(path.substr(place + 1, 3).c_str(), nullptr, 8)));
  }
  return path;
}

std::vector<Mount> listed_mounts(const fs::path& root) {
  std::vector<Mount> mounts;
  std::ifstream table(root / "proc/self/mountinfo");
  for (std::string line; std::getline(table, line);) {
    std::istringstream words(line);
    const std::vector<std::string> fields(std::istream_iterator<std::string>(words), {});
    // The type, the source and the file system's options follow a dash.
    const auto dash = std::ranges::find(fields, "-");
    if (dash - fields.begin() < 6 || fields.end() - dash < 3 || !dash[1].starts_with("cgroup")) continue;
    mounts.push_back({dash[1] == "cgroup2" ? Controllers() : controllers_in(fields.back()),
                      root / fs::path(unescaped(fields[4])).relative_path(), unescaped(fields[3])});
  }
  return mounts;
}

/// Where systemd has them, for a sandbox that shows the folders and lists no mounts.
std::vector<Mount> usual_mounts(const fs::path& root) {
  const fs::path top = root / "sys/fs/cgroup";
  std::vector<Mount> mounts{{{}, top, "/"}};
  std::error_code absent;
  for (const fs::path& folder : fs::directory_iterator(top, absent))
    mounts.push_back({controllers_in(folder.filename()), folder, "/"});
  return mounts;
}

/// The number that follows `skipped` words of a file, if it is positive. "max" and -1 both mean no limit.
std::optional<Index> read_limit(const fs::path& path, int skipped = 0) {
  std::ifstream file(path);
  Index number = 0;
  for (int read = 0; read <= skipped; ++read) file >> number;
  return file && number > 0 ? std::optional(number) : std::nullopt;
}

/// Version 1 tells the limit of ancestors that a container cannot see.
std::optional<Index> inherited_memory_limit(const fs::path& group) {
  std::ifstream file(group / "memory.stat");
  std::string key;
  for (Index number = 0; file >> key >> number;) {
    if (key == "hierarchical_memory_limit" && number > 0) return number;
  }
  return std::nullopt;
}

std::optional<Index> cores_of(std::optional<Index> quota, std::optional<Index> period) {
  return quota && period ? std::optional(divide_up(*quota, *period)) : std::nullopt;
}

void tighten(std::optional<Index>& limit, std::optional<Index> other) {
  if (other && (!limit || *other < *limit)) limit = other;
}

void apply_group(const fs::path& group, ControlGroupLimits& limits) {
  tighten(limits.cores, cores_of(read_limit(group / "cpu.max"), read_limit(group / "cpu.max", 1)));
  tighten(limits.cores,
          cores_of(read_limit(group / "cpu.cfs_quota_us"), read_limit(group / "cpu.cfs_period_us")));
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    tighten(limits.memory, read_limit(group / name));
  }
}

/// Those of a group and of its ancestors, as far as the mount shows them.
void apply_groups(const Mount& mount, const fs::path& group, ControlGroupLimits& limits) {
  const fs::path below = group.lexically_relative(mount.group);
  if (below.empty() || *below.begin() == "..") return;
  fs::path folder = mount.folder;
  apply_group(folder, limits);
  for (const fs::path& part : below) apply_group(folder /= part, limits);
  if (mount.controllers.contains("memory")) tighten(limits.memory, inherited_memory_limit(folder));
}

}  // namespace

ControlGroupLimits control_group_limits(const fs::path& root) {
  std::vector<Mount> mounts = listed_mounts(root);
  if (mounts.empty()) mounts = usual_mounts(root);

  ControlGroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string number;
  std::string list;
  std::string group;
  while (std::getline(groups, number, ':') && std::getline(groups, list, ':') &&
         std::getline(groups, group)) {
    const Controllers own = controllers_in(list);
    if (!own.empty() && !own.contains("cpu") && !own.contains("memory")) continue;
    for (const Mount& mount : mounts) {
      const bool is_own = own.empty() ? mount.controllers.empty()
                                      : std::ranges::find_first_of(own, mount.controllers) != own.end();
      if (is_own) apply_groups(mount, group, limits);
    }
  }
  return limits;
}

}  // namespace komet::detail
