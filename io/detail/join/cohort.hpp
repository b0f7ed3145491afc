#pragma once

#include <string>
#include <vector>

#include <komet/io/input.hpp>

namespace komet::detail {

/// What one file says of its samples. The lists are those of `Input`.
struct FileSamples {
  std::string file;
  Index count = 0;
  std::vector<std::string> names{};
  std::vector<std::string> families{};
  std::vector<std::string> pedigrees{};
};

/// The samples that several files have in common, in the order of the first.
class Cohort {
 public:
  /// Gives the place of each sample in this file, or nothing if they are in order. It is an `Error` if the
  /// file has other samples, or contradicts what the others say of them.
  std::vector<Index> add(FileSamples next);

  /// With the families and pedigrees of whichever files have them.
  FileSamples finish(std::vector<InputNote>& notes) &&;

 private:
  void add_pedigrees(std::vector<std::string> pedigrees, const std::string& file);

  FileSamples all_;
  std::string pedigree_file_;    ///< The first that had any.
  std::vector<bool> completed_;  ///< For each sample, whether only some files have a part of its pedigree.
  Index reordered_files_ = 0;
};

}  // namespace komet::detail
