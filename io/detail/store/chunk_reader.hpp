#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <komet/core/histogram.hpp>
#include <komet/core/record.hpp>
#include <komet/io/detail/store/manifest.hpp>
#include <komet/io/detail/store/unit_set.hpp>

namespace komet::detail {

/// What some chunk files hold intact. A unit that they hold twice counts once.
struct StoreContents {
  /// Where the records of units that count lie.
  struct Stretch {
    std::filesystem::path file;
    Range bytes;
  };

  UnitSet units;
  Index records = 0;
  Index compared = 0;
  Index undefined = 0;
  Histogram histogram;
  std::vector<Stretch> stretches;
  std::string first_damage;  ///< In words; empty if there is none. A file that only breaks off has none.
};

/// Checks every byte of the file and adds its units, unless it can have none of `wanted`. Throws if it is
/// another job's.
void scan_chunk_file(const std::filesystem::path& file, const Manifest& manifest, Range wanted,
                     StoreContents& contents);

void read_stretch(const StoreContents::Stretch& stretch, const Manifest& manifest, const ResultSink& sink);

}  // namespace komet::detail
