#pragma once

#include <filesystem>
#include <string>

#include <komet/io/detail/text.hpp>

namespace komet::detail {

/// An output's extension, in lower case and less any `.gz`.
inline std::string kind_of(const std::filesystem::path& name) {
  return to_lower((name.extension() == ".gz" ? name.stem() : name).extension().native());
}

}  // namespace komet::detail
