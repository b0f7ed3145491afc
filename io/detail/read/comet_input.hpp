#pragma once

#include <filesystem>

#include <komet/io/detail/read/cell_rule.hpp>
#include <komet/io/input.hpp>
#include <komet/io/read/comet_binary.hpp>

// CoMet's binary input by Komet's own rules: the file must have just the size that `options.vectors` and
// `options.samples` give, and its values are checked.

namespace komet::detail {

Input<CallWord> read_comet(const std::filesystem::path& path, const InputOptions& options,
                           CometCoding coding);

template <class Real>
Input<Real> read_comet_values(const std::filesystem::path& path, const InputOptions& options,
                              const CellRule& rule);

}  // namespace komet::detail
