#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace komet {

/// An empty path leaves its part of the page out.
struct ReportRequest {
  std::filesystem::path run{};         ///< A text result or a store.
  std::filesystem::path output = "-";  ///< The page.
  std::filesystem::path fdr_table{};   ///< From `Output::fdr_table`.
  std::filesystem::path settings{};    ///< From `Output::report`.
  std::filesystem::path carriers{};    ///< From `compare_carriers`.
  std::optional<double> threshold{};   ///< Only the values above it are edges.
  std::optional<std::string> title{};
};

/// `komet report`: draws a result and its blocs on one web page. It needs no `Runtime`.
void write_report(const ReportRequest& request);

}  // namespace komet
