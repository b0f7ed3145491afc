#pragma once

#include <filesystem>

#include <komet/io/detail/output/output_files.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// The outputs that make up a .bed: itself, its .bim and .fam, and the record numbers of its variants.
class PlinkWriter {
 public:
  PlinkWriter(const std::filesystem::path& bed, OutputFiles& outputs);

  [[nodiscard]] std::filesystem::path folder() const { return bed_.folder(); }

  /// The input's labels are respelled where PLINK needs it, which its notes count.
  void write(Input<CallWord>& input, Index memory);

 private:
  OutputFile& bed_;
  OutputFile& bim_;
  OutputFile& fam_;
  OutputFile& rows_;
};

}  // namespace komet::detail
