#pragma once

#include <string>
#include <vector>

#include <komet/core/labels.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// CHROM:POS:ALLELE0:ALLELE1.
std::string id_by_place(const Labels& labels, Index variant);

/// Gives `_2`, `_3`, ... to IDs that repeat an earlier one, and returns how many those are.
Index number_repeats(std::vector<std::string>& ids);

/// Gives each of `count` vectors a record number and a unique ID.
///
/// With positions, an ID that is `.` or is shared becomes CHROM:POS:ALLELE0:ALLELE1. Without, an ID that is
/// empty or absent becomes the record number. IDs that are still equal get `_2`, `_3`, ... from the second
/// on.
void complete_labels(Index count, Labels& labels, std::vector<InputNote>& notes);

}  // namespace komet::detail
