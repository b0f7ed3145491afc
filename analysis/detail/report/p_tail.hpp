#pragma once

#include <string>
#include <vector>

#include <komet/analysis/detail/report/run_facts.hpp>
#include <komet/analysis/detail/run_network.hpp>

namespace komet::detail {

/// The edges of an epistasis run by rising p, in a size that does not grow with them.
struct PTail {
  struct Pair {
    Link link;
    double p = 0;
  };
  /// A row that stands for those of nearly its p.
  struct Step {
    Index rank = 0;  ///< From 1.
    double p = 0;
  };

  /// The network must have kept its edges.
  PTail(const RunNetwork& network, const RunFacts& run);

  std::vector<Pair> strongest;
  std::vector<Step> rest;
  double tests = 0;            ///< 0 if they are unknown, and no row hints at them.
  Index assumed_variants = 0;  ///< If the tests are unknown, they are taken as all the pairs of so many.
  /// Whether rows were chosen by G, so that a pair with a smaller p and a smaller df may be missing.
  bool is_cut_by_value = false;
};

/// In two digits. A p of 0 is one that was too small to hold.
std::string p_text(double p);

}  // namespace komet::detail
