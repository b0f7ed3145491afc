#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <komet/run/dataset.hpp>

namespace komet {

struct CarriersRequest {
  std::filesystem::path blocs{};  ///< From `write_network`.
  std::filesystem::path input{};  ///< That of the search, or other samples with the same labels.
  InputOptions reading{};
  SampleSheet sheet{};
  std::filesystem::path output = "-";
  std::optional<std::string>
      reference{};             ///< The group that the others are compared with. Default: all the others.
  double most_missing = 0.05;  ///< A sample that is uncalled at more than this share of a bloc is left out.
  /// These two are for blocs of low and high that do not name their run's.
  std::optional<double> quantile{};
  std::optional<bool> normalize{};
};

/// With no bloc, nothing else is read.
struct CarriersOutcome {
  Index blocs = 0;
  Index differing = 0;  ///< Those with a q-value of at most 0.05.
  InputSummary input{};
  GroupSummary groups{};
  std::string ranked{};  ///< In words, the options that were taken from the run.
};

/// `komet carriers`: counts who carries each bloc, and compares the groups.
CarriersOutcome compare_carriers(const CarriersRequest& request);

}  // namespace komet
