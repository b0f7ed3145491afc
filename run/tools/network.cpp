#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <komet/analysis/detail/bloc_text.hpp>
#include <komet/analysis/detail/exports.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/results/ranking_file.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/tools/network.hpp>

namespace komet {

NetworkOutcome write_network(const NetworkRequest& request, const Observer& observer) {
  if (std::isnan(request.threshold.value_or(0))) throw UsageError("--threshold: give a number");
  detail::OutputFiles outputs({request.run, detail::ranking_file_of(request.run)});
  std::vector<std::pair<detail::Export, detail::OutputFile*>> writers;
  detail::RunNetwork::Options options{.threshold = request.threshold};
  const auto add = [&](const std::filesystem::path& name, detail::Export write, bool needs_edges) {
    if (!needs_edges) detail::compression_of(name);
    writers.emplace_back(write, &outputs.add(name));
    if (needs_edges) options = {request.threshold, true, detail::scratch_folder_for(*writers.back().second)};
  };

  const detail::Export by_name = detail::export_for(request.output);
  add(request.output, by_name != nullptr ? by_name : detail::write_members, by_name != nullptr);
  if (!request.bloc_table.empty()) add(request.bloc_table, detail::write_bloc_table, false);
  for (const std::string& name : request.exports) {
    const detail::Export write = detail::export_for(name);
    if (write == nullptr) throw UsageError(fmt::format("--export {}: name a .graphml, .gml or .abc", name));
    add(name, write, true);
  }

  std::optional<detail::RunNetwork> network;
  detail::Watcher(observer).during(Stage::reading, [&] { network.emplace(request.run, options); });
  for (const auto& [write, file] : writers) write(*network, detail::TextOutput(*file));
  outputs.commit();
  const std::vector<Bloc>& blocs = network->blocs();
  return {network->labels().way,
          network->edge_count(),
          network->node_count(),
          std::ssize(blocs),
          blocs.empty() ? 0 : std::ssize(blocs.front().nodes),
          network->ranking().warning};
}

}  // namespace komet
