#include <unordered_map>

#include <komet/analysis/detail/bloc_text.hpp>
#include <komet/analysis/detail/number_text.hpp>
#include <komet/io/detail/output/tsv_cell.hpp>
#include <komet/io/detail/results/named_table.hpp>

namespace komet::detail {

void write_members(const RunNetwork& network, TextOutput out) {
  // It is in every row, so that it outlasts any choice of rows.
  const RunRanking& ranking = network.ranking().ranking;
  const std::string ending = ranking.empty() ? "" : fmt::format("\t{}", ranking_text(ranking));
  out << "bloc\tid\tallele" << (ranking.empty() ? "\n" : "\tranking\n");
  Index number = 0;
  for (const Bloc& bloc : network.blocs()) {
    ++number;
    for (const Node& node : bloc.nodes) {
      const Index key = key_of(node);
      out << fmt::format("{}\t{}\t{}{}\n", number, tsv_cell(network.vector(key).id),
                         tsv_cell(network.allele(key)), ending);
    }
  }
  out.flush();
}

void write_bloc_table(const RunNetwork& network, TextOutput out) {
  out << "bloc\tnodes\tedges\tdensity\tmean_value"
      << (network.labels().has_places ? "\tchromosomes\tchrom\tstart\tend\tspan\n" : "\n");
  Index number = 0;
  for (const Bloc& bloc : network.blocs()) {
    out << fmt::format("{}\t{}\t{}\t{}\t{}", ++number, bloc.nodes.size(), bloc.edges,
                       statistic_text(bloc.density), statistic_text(bloc.mean_value));
    const Extent extent = network.extent(bloc);
    if (extent.has_span) {
      out << fmt::format("\t1\t{}\t{}\t{}\t{}", tsv_cell(extent.chromosome), extent.start, extent.end,
                         extent.end - extent.start);
    } else if (network.labels().has_places) {
      out << fmt::format("\t{}\t{}\tNA\tNA\tNA", extent.chromosomes,
                         extent.chromosomes == 1 ? tsv_cell(extent.chromosome) : "NA");
    }
    out << "\n";
  }
  out.flush();
}

Members read_members(const std::filesystem::path& path) {
  NamedTable table(path, {"bloc", "id", "allele"}, "what komet network writes");
  const Index bloc = table.column("bloc");
  const Index id = table.column("id");
  const Index allele = table.column("allele");
  const std::optional<Index> ranking = table.find("ranking");
  std::string first_ranking;
  Members members;
  std::vector<NamedBloc>& blocs = members.blocs;
  std::unordered_map<Index, std::size_t> places;
  while (table.next()) {
    if (table.text(allele).empty())
      table.fail("it has no allele; only the blocs of CCC and DUO have carriers");
    if (ranking && blocs.empty()) {
      first_ranking = table.text(*ranking);
      const std::optional<RunRanking> parsed = parse_ranking(first_ranking);
      if (!parsed) table.fail("the column ranking is not as komet network wrote it; write the file again");
      members.ranking = *parsed;
    } else if (ranking && table.text(*ranking) != first_ranking) {
      table.fail("its ranking is not that of the lines above; give the blocs of one run at a time");
    }
    const auto [entry, is_new] = places.emplace(table.integer(bloc), blocs.size());
    if (is_new) blocs.push_back({entry->first});
    blocs[entry->second].members.push_back({label_in(table.text(id)), label_in(table.text(allele))});
  }
  return members;
}

}  // namespace komet::detail
