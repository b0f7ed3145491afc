#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include <htslib/hts.h>

#include <komet/core/index.hpp>

namespace komet::detail {

/// The .csi or .tbi beside a regular file. It is empty if there is none.
std::filesystem::path index_beside(const std::filesystem::path& vcf);

/// What it says must be checked, since it may be that of another file.
class VcfIndex {
 public:
  explicit VcfIndex(const std::filesystem::path& path);

  /// The BGZF offset before which no record of the contig lies at `from` or beyond. `last` is its highest
  /// position. Unset if the index knows of no such record, or could not be read.
  [[nodiscard]] std::optional<Index> offset_of(Index contig, Index from, Index last) const;

 private:
  std::unique_ptr<hts_idx_t, decltype(&hts_idx_destroy)> index_;
};

}  // namespace komet::detail
