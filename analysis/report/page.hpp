#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <komet/analysis/detail/carrier_table.hpp>
#include <komet/analysis/detail/fdr_text.hpp>
#include <komet/analysis/detail/run_network.hpp>

namespace komet::detail {

/// A list of names and values.
struct Facts {
  std::string title;
  std::vector<std::pair<std::string, std::string>> rows{};
};

/// What a report shows beside the network. All of it is plain text, and all but the title may be left out.
struct ReportContents {
  std::string title;
  std::string subtitle{};
  std::string value_name = "Value";
  std::optional<double> fdr_target{};
  FdrTable fdr{};
  std::vector<CarrierRow> carriers{};
  std::vector<Facts> facts{};
};

/// One HTML page that needs no other file and runs no script. The network must have kept its edges.
std::string report_page(const RunNetwork& network, const ReportContents& contents);

}  // namespace komet::detail
