#pragma once

#include <string>

#include <komet/io/detail/read/cell_rule.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// The table that `options.held` points to. `name` is for messages.
template <class Real>
Input<Real> read_held(const std::string& name, const InputOptions& options, const CellRule& rule);

}  // namespace komet::detail
