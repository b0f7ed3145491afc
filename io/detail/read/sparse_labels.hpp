#pragma once

// What the sparse formats say of their rows and columns.

#include <string>
#include <vector>

#include <komet/io/input.hpp>

namespace komet::detail {

/// For each row of a 10x table, whether it has the type to read; empty if all have. `types` is empty if the
/// file gives none. Counts of genes, antibodies and peaks are on different scales, so the default is the
/// genes.
std::vector<bool> rows_of_feature_type(const std::vector<std::string>& types, const std::string& file,
                                       const InputOptions& options, std::vector<InputNote>& notes);

/// Gives `input` its labels and its samples' names, as far as they are needed. Rows that are not kept keep
/// their place in the numbering.
template <class Real>
void label_sparse(Input<Real>& input, Labels rows, Labels columns, const std::vector<bool>& kept_rows,
                  const InputOptions& options);

}  // namespace komet::detail
