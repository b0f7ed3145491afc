#pragma once

// Where variants lie. Names of chromosomes are equal whatever their case, and with or without `chr`.

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <komet/core/labels.hpp>
#include <komet/io/detail/prepare/crew.hpp>

namespace komet::detail {

/// Position 0 is unknown, unless allele 0 is `N`: that is how a VCF marks a telomere, which has no base.
constexpr bool is_known_position(Index position, std::string_view allele_0) {
  return position > 0 || (position == 0 && allele_0 == "N");
}

/// The `labels` must have positions.
bool has_position(const Labels& labels, Index vector);

/// As much of a variant's place as its labels tell.
struct Spot {
  Index chromosome = -1;         ///< Its number in the order of names, or -1 if it is unknown.
  Index position = -1;           ///< As written, or -1 if that is no position on a known chromosome.
  bool is_placed = false;        ///< Whether both are known.
  bool may_be_autosome = false;  ///< Whether it is on chromosome 25, which was taken for a part of X.

  [[nodiscard]] bool has_chromosome() const { return chromosome >= 0; }
};

/// Where the variants of an input lie. What 23 and 25 stand for depends on the other names.
struct Atlas {
  /// The text must last until the atlas is made.
  struct Address {
    std::string_view chromosome;
    Index position = 0;
    std::string_view allele_0;
  };

  /// Each of the crew has some of the variants, and gets the spots that those have among all.
  Atlas(Index vectors, const std::function<Address(Index)>& address_of, const Crew& crew = Crew());
  /// It is empty unless the labels have chromosomes and positions.
  explicit Atlas(const Labels& labels, const Crew& crew = Crew());

  std::vector<Spot> spots;
  Index chromosomes = 0;
  bool joins_names = false;  ///< Whether a chromosome goes by two names, such as X and XY.
};

/// Those of the input's `chromosomes` that `wanted` names, each by name or in a range such as `1-22` or
/// `22-Y`. PLINK's 23 to 26 and X, Y, XY and MT stand for one another, unless the input shows them to differ.
std::set<std::string> choose_chromosomes(const std::vector<std::string>& chromosomes,
                                         const std::vector<std::string>& wanted);

}  // namespace komet::detail
