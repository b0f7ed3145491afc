#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <komet/run/observer.hpp>

namespace komet {

struct NetworkRequest {
  std::filesystem::path run{};         ///< A text result or a store.
  std::filesystem::path output = "-";  ///< A row for each node.
  std::filesystem::path bloc_table{};  ///< A row for each bloc; empty for none.
  std::vector<std::string> exports{};  ///< Each a .graphml, a .gml or an .abc.
  std::optional<double> threshold{};   ///< Only the values above it are edges.
};

struct NetworkOutcome {
  int way = 2;
  Index edges = 0;  ///< Pairs or triples.
  Index nodes = 0;
  Index blocs = 0;
  Index largest_bloc = 0;
  std::string warning;  ///< For people; mostly empty.
};

/// `komet network`: writes the blocs of a result. It needs no `Runtime`.
NetworkOutcome write_network(const NetworkRequest& request, const Observer& observer = {});

}  // namespace komet
