#pragma once

// Where variants lie. Names of chromosomes are equal whatever their case, and with or without `chr`.

#include <set>
#include <string>
#include <vector>

#include <komet/core/index.hpp>

namespace komet::detail {

bool is_same_chromosome(const std::string& one, const std::string& other);

/// Those of the input's `chromosomes` that `wanted` names, each by name or in a range such as `1-22`. PLINK's
/// 23 to 26 and X, Y, XY and MT stand for one another, unless the input has both.
std::set<std::string> choose_chromosomes(const std::vector<std::string>& chromosomes,
                                         const std::vector<std::string>& wanted);

/// Each vector's place on one line, where chromosomes lie `gap` or more apart. Without `positions`, all of a
/// chromosome is one place.
std::vector<Index> lay_out(const std::vector<std::string>& chromosomes, const std::vector<Index>& positions,
                           Index gap);

/// How many sets of `way` (2 or 3) of these places have no two nearer than `least_distance`.
long double count_spaced(std::vector<Index> places, Index least_distance, int way);

}  // namespace komet::detail
