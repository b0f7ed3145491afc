#pragma once

#include <filesystem>
#include <optional>

#include <komet/run/dataset.hpp>

namespace komet {

struct ConvertRequest {
  std::filesystem::path input{};
  std::filesystem::path output{};  ///< A .bed for genotypes, or a .npy for numbers.
  InputOptions reading{};
  std::optional<bool> double_precision{};  ///< Of a .npy. Default: double.
  Index memory = Index{256} << 20;
};

/// `komet convert`: filters an input into a file that a search reads in place.
InputSummary convert(const ConvertRequest& given);

}  // namespace komet
