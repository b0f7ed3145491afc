#include <algorithm>

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/output/output_limit.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

/// Other programs need the disk too.
constexpr double share_of_free_space = 0.9;

double usable_bytes(const struct statvfs& disk) {
  return share_of_free_space * static_cast<double>(disk.f_bavail) * static_cast<double>(disk.f_frsize);
}

}  // namespace

OutputLimit::OutputLimit(std::optional<Index> max_output, const File& results,
                         const std::filesystem::path& scratch_folder)
    : output_name_(results.name()) {
  struct stat text{};
  const bool text_on_disk = ::fstat(results.descriptor(), &text) == 0 && S_ISREG(text.st_mode);

  add_file_size_limit(1);
  if (!caps_.empty()) {
    Cap spill = caps_.back();
    spill.counts_text = false;
    spill.counts_spill = true;
    caps_.back().counts_text = text_on_disk;
    caps_.push_back(spill);
  }
  if (max_output) {
    caps_.push_back({static_cast<double>(*max_output), true, true, "--max-output", "raise --max-output"});
    return;
  }

  // Some file systems give no size at all, and set no limit here.
  struct statvfs disk{};
  struct stat scratch{};
  const bool has_scratch = ::stat(scratch_folder.c_str(), &scratch) == 0;
  if (text_on_disk && ::fstatvfs(results.descriptor(), &disk) == 0 && disk.f_blocks > 0) {
    caps_.push_back({usable_bytes(disk), true, has_scratch && scratch.st_dev == text.st_dev,
                     "most of the free disk", "write to a larger disk, or raise --max-output"});
  }
  if (::statvfs(scratch_folder.c_str(), &disk) == 0 && disk.f_blocks > 0) {
    caps_.push_back({usable_bytes(disk), false, true, "most of the free disk in " + scratch_folder.native(),
                     "write to a larger disk with -o, or raise --max-output"});
  }
}

OutputLimit::OutputLimit(std::optional<Index> max_output, const std::filesystem::path& folder, int disks,
                         int sharers)
    : output_name_(folder.native()) {
  if (max_output) {
    caps_.push_back({static_cast<double>(*max_output) / sharers, true, false,
                     sharers == 1 ? "--max-output" : "one rank's share of --max-output",
                     "raise --max-output"});
  } else if (struct statvfs disk{}; ::statvfs(folder.c_str(), &disk) == 0 && disk.f_blocks > 0) {
    caps_.push_back({usable_bytes(disk) * disks / sharers, true, false,
                     sharers == 1 ? "most of the free disk" : "one rank's share of the free disk",
                     "write to a larger disk, or raise --max-output"});
  }
}

void OutputLimit::add_file_size_limit(int files) {
  if (rlimit limit{}; ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    caps_.push_back({static_cast<double>(limit.rlim_cur) * files, true, false, "the limit on file size",
                     "raise ulimit -f, and --max-output if it is set"});
  }
}

const OutputLimit::Cap* OutputLimit::broken_cap(const Footprint& footprint) const {
  const auto cap = std::ranges::find_if(caps_, [&](const Cap& each) {
    return (each.counts_text ? footprint.text_bytes : 0) + (each.counts_spill ? footprint.spill_bytes : 0) >
           each.bytes;
  });
  return cap == caps_.end() ? nullptr : &*cap;
}

void OutputLimit::check(const Footprint& footprint) const {
  const Cap* cap = broken_cap(footprint);
  if (cap == nullptr) return;
  const std::string spill = footprint.spill_bytes > 0
                                ? fmt::format(", and {} of disk to sort", size_text(footprint.spill_bytes))
                                : "";
  const char* which = footprint.estimated ? "an estimated " : footprint.all_rows ? "" : "the first ";
  throw Error(
      fmt::format("too much output for {}: {}{} rows take at least {}{}, which passes {} ({}); keep fewer "
                  "rows with a higher --threshold or with --top K, see how the values lie with --top 1 "
                  "--histogram FILE, or {}",
                  output_name_, which, count_text(footprint.rows), size_text(footprint.text_bytes), spill,
                  cap->name, size_text(cap->bytes), cap->way_out));
}

}  // namespace komet::detail
