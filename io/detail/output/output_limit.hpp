#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <komet/core/index.hpp>
#include <komet/io/detail/files/file.hpp>

namespace komet::detail {

/// What some rows take. Doubles, since the bytes of all the pairs of a large input overflow an `Index`.
struct Footprint {
  double rows = 0;
  bool all_rows = true;  ///< Otherwise the run may yet find more.
  double text_bytes = 0;
  double spill_bytes = 0;  ///< The sorter's temporary file, which lives until the last row is written.
  bool estimated = false;  ///< From a sample of the input.
};

/// How much a run may write.
class OutputLimit {
 public:
  /// Without `max_output`, the limit is most of the free space on the disks of `results` and of
  /// `scratch_folder`. The process's limit on file size holds either way.
  OutputLimit(std::optional<Index> max_output, const File& results,
              const std::filesystem::path& scratch_folder);

  /// For a store that is spread over so many `disks` like that of `folder`. `max_output` is divided equally
  /// among `sharers`, each of which counts its own bytes.
  OutputLimit(std::optional<Index> max_output, const std::filesystem::path& folder, int disks, int sharers);

  /// The text is also to fit so many files, under the process's limit on the size of each.
  void add_file_size_limit(int files);

  [[nodiscard]] bool allows(const Footprint& footprint) const { return broken_cap(footprint) == nullptr; }

  /// Throws an `Error` that names the sizes, the limit and the ways out, unless the footprint is allowed.
  void check(const Footprint& footprint) const;

 private:
  struct Cap {
    double bytes = 0;
    bool counts_text = false;
    bool counts_spill = false;
    std::string name;
    std::string way_out;
  };

  [[nodiscard]] const Cap* broken_cap(const Footprint& footprint) const;

  std::string output_name_;
  std::vector<Cap> caps_;
};

}  // namespace komet::detail
