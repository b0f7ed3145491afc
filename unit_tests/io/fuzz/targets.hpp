#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/scratch_folder.hpp"

namespace komet::test {

/// Readers that are given arbitrary bytes, by libFuzzer and by the seeded tests alike.
struct FuzzTarget {
  std::string_view name;
  /// Whether the bytes were read; false if they were refused with an `Error`. Any other exception, such as
  /// the `std::logic_error` for an input that breaks the readers' promises, is a bug.
  bool (*run)(std::string_view bytes, const ScratchFolder& folder);
  /// Each is read.
  std::vector<std::string> seeds;
};

std::vector<FuzzTarget> fuzz_targets();

}  // namespace komet::test
