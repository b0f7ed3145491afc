#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <komet/core/index.hpp>

namespace komet {

/// A stretch of a chromosome, with both its ends.
struct ReportRegion {
  std::string chromosome{};  ///< Empty for a result without positions, whose `i` and `j` stand for them.
  Index from = 0;
  Index to = 0;
};

/// An empty path leaves its part of the page out.
struct ReportRequest {
  std::filesystem::path run{};         ///< A text result or a store.
  std::filesystem::path output = "-";  ///< The page.
  std::filesystem::path fdr_table{};   ///< From `Output::fdr_table`.
  std::filesystem::path settings{};    ///< From `Output::report`.
  std::filesystem::path carriers{};    ///< From `compare_carriers`.
  std::optional<double> threshold{};   ///< Only the values above it are edges.
  std::optional<std::string> title{};
  std::optional<ReportRegion> region{};  ///< For the map of LD. Default: around the largest bloc.
};

/// `komet report`: draws a result and its blocs on one web page. It needs no `Runtime`.
void write_report(const ReportRequest& request);

}  // namespace komet
