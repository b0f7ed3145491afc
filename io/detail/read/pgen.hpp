#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>
#include <system_error>

#include <komet/io/detail/prepare/crew.hpp>
#include <komet/io/detail/read/plink_text.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// A PLINK 2 .pgen file, read in place, with the .pvar and .psam that lie beside it.
Input<CallWord> read_pgen(const std::filesystem::path& path, const InputOptions& options, const Crew& crew);

/// The first of these companions that exists, or else the first.
inline std::filesystem::path first_companion(const std::filesystem::path& path,
                                             std::initializer_list<std::string_view> extensions) {
  for (const std::string_view extension : extensions) {
    std::filesystem::path companion = companion_of(path, extension);
    if (std::error_code absent; std::filesystem::exists(companion, absent)) return companion;
  }
  return companion_of(path, *extensions.begin());
}

inline std::filesystem::path pvar_of(const std::filesystem::path& pgen) {
  return first_companion(pgen, {".pvar", ".pvar.zst", ".bim", ".bim.zst"});
}

inline std::filesystem::path psam_of(const std::filesystem::path& pgen) {
  return first_companion(pgen, {".psam", ".fam"});
}

}  // namespace komet::detail
