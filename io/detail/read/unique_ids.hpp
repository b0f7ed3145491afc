#pragma once

#include <string>
#include <vector>

#include <komet/core/labels.hpp>
#include <komet/io/detail/prepare/crew.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// CHROM:POS:ALLELE0:ALLELE1.
std::string id_by_place(const Labels& labels, Index variant);

/// Gives `_2`, `_3`, ... to IDs that repeat an earlier one, and returns how many those are. Each of the crew
/// has the IDs that follow those of the one before.
Index number_repeats(std::vector<std::string>& ids, const Crew& crew = Crew());

/// The part of `complete_labels` for labels with positions, of which each of the crew has a share.
void make_variant_ids_unique(Labels& labels, std::vector<InputNote>& notes, const Crew& crew);

/// Gives each of `count` vectors a record number and a unique ID.
///
/// With positions, an ID that is `.` or is shared becomes CHROM:POS:ALLELE0:ALLELE1. Without, an ID that is
/// empty or absent becomes the record number. IDs that are still equal get `_2`, `_3`, ... from the second
/// on.
void complete_labels(Index count, Labels& labels, std::vector<InputNote>& notes);

}  // namespace komet::detail
