#pragma once

#include <string>
#include <vector>

#include <komet/io/detail/table/layout.hpp>

namespace komet::detail {

/// Where the producer gives each sample several columns, such as its mean and its variance, leaves in
/// `layout` those of one measure.
void choose_measure(const std::string& file, const InputOptions& options, TableLayout& layout,
                    std::vector<InputNote>& notes);

}  // namespace komet::detail
