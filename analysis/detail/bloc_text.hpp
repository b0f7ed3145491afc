#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <komet/analysis/detail/run_network.hpp>
#include <komet/io/detail/output/text_output.hpp>

namespace komet::detail {

/// A row for each node: `bloc`, numbered from 1, `id` and `allele`, and `ranking` if the run has one.
void write_members(const RunNetwork& network, TextOutput out);

/// A row for each bloc: its size, density and span.
void write_bloc_table(const RunNetwork& network, TextOutput out);

struct NamedBloc {
  struct Member {
    std::string id;
    std::string allele;
  };

  Index number = 0;
  std::vector<Member> members{};
};

struct Members {
  std::vector<NamedBloc> blocs;  ///< In the order of their first rows.
  RunRanking ranking;
};

/// Reads what `write_members` wrote.
Members read_members(const std::filesystem::path& path);

}  // namespace komet::detail
