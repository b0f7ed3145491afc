#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <komet/analysis/detail/bloc_text.hpp>
#include <komet/analysis/statistics.hpp>
#include <komet/core/block_source.hpp>
#include <komet/core/labels.hpp>
#include <komet/io/detail/names/sample_sheet.hpp>

namespace komet::detail {

/// One bloc's carriers in one group, against those in the reference group or in all the others.
struct CarrierRow {
  Index bloc = 0;
  Index nodes = 0;
  std::string group;
  std::string versus;
  Proportion carriers;
  Proportion versus_carriers;
  Association association;
  double q = 1;
};

struct CarrierOptions {
  std::optional<std::string> reference{};
  double most_missing = 0.05;
  std::string input_name{};  ///< For messages.
};

/// Whether the blocs' alleles are the ranks `low` and `high`.
bool are_ranked_blocs(const std::vector<NamedBloc>& blocs);

std::vector<CarrierRow> tabulate_carriers(const std::vector<NamedBloc>& blocs, const CallSource& source,
                                          const Labels& labels, const SampleGroups& groups,
                                          const CarrierOptions& options);

void write_carriers(const std::vector<CarrierRow>& rows, TextOutput out);

std::vector<CarrierRow> read_carriers(const std::filesystem::path& path);

}  // namespace komet::detail
