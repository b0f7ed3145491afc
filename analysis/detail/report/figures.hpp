#pragma once

// The report's pictures. A network that one is drawn from must have kept its edges, and as a rule have some.

#include <optional>
#include <span>
#include <string>

#include <komet/analysis/detail/carrier_table.hpp>
#include <komet/analysis/detail/fdr_text.hpp>
#include <komet/analysis/detail/report/p_tail.hpp>
#include <komet/analysis/detail/report/region.hpp>
#include <komet/analysis/detail/run_network.hpp>

namespace komet::detail {

struct Figure {
  std::string name;  ///< Of its file, without `.svg`.
  std::string svg;
  std::string caption;
};

/// What a table's thresholds are of, and what passes them.
struct Measure {
  std::string name;
  bool is_score = false;
  std::string_view noun;
};

/// The class must have rows.
Figure real_against_shuffled(const FdrClass& rates, const Measure& measure);
Figure fdr_by_threshold(const FdrClass& rates, const Measure& measure, std::optional<double> target);

/// `value_name` is the title of the axis of values.
Figure edge_values(const RunNetwork& network, const std::string& value_name);

Figure bloc_sizes(const RunNetwork& network);
Figure largest_blocs(const RunNetwork& network);
Figure genome_map(const RunNetwork& network);

Figure linkage_map(const RunNetwork& network, const MappedRegion& region);

/// The tail must have a number of tests, but need have no rows.
Figure quantile_plot(const RunNetwork& network, const PTail& tail, const InteractionFacts& facts);

/// Every row must have an odds ratio.
Figure odds_ratios(std::span<const CarrierRow> rows);

}  // namespace komet::detail
