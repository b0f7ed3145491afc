#pragma once

#include <optional>
#include <string>
#include <vector>

#include <komet/analysis/detail/carrier_table.hpp>
#include <komet/analysis/detail/fdr_text.hpp>
#include <komet/analysis/detail/report/region.hpp>
#include <komet/analysis/detail/report/run_facts.hpp>
#include <komet/analysis/detail/run_network.hpp>

namespace komet::detail {

/// What a report shows beside the network. All of it is plain text, and all but the title may be left out.
struct ReportContents {
  std::string title;
  std::string subtitle{};
  RunFacts run{};
  FdrTable fdr{};
  std::vector<CarrierRow> carriers{};
  std::optional<MappedRegion> region{};  ///< For the map of LD.
};

/// One HTML page that needs no other file and runs no script. The network must have kept its edges.
std::string report_page(const RunNetwork& network, const ReportContents& contents);

}  // namespace komet::detail
