#pragma once

#include <filesystem>

#include <komet/lattice/detail/gauge_field.hpp>
#include <komet/lattice/detail/nersc_format.hpp>

namespace komet::detail::lattice {

/// A gauge file whose header has been read, and agrees with the file's size.
class NerscFile {
 public:
  explicit NerscFile(std::filesystem::path path);

  [[nodiscard]] const NerscHeader& header() const { return header_; }

  /// Collective: each rank reads its own part. Throws `Error` unless the checksum, the plaquette and the link
  /// trace are the header's. `domain` has the header's extents.
  [[nodiscard]] GaugeField read(const Domain& domain) const;

 private:
  std::filesystem::path path_;
  NerscHeader header_;
  Index header_bytes_ = 0;
};

/// Collective: each rank writes its own part of `path`.partial, which is read back, verified and renamed.
void write_nersc(const std::filesystem::path& path, const GaugeField& gauge, const NerscFormat& format);

}  // namespace komet::detail::lattice
