#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include <komet/analysis/carriers.hpp>
#include <komet/analysis/detail/carrier_table.hpp>
#include <komet/analysis/detail/number_text.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/names/roster.hpp>
#include <komet/io/detail/output/tsv_cell.hpp>
#include <komet/io/detail/results/named_table.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/detail/unicode.hpp>

namespace komet::detail {
namespace {

const std::array<std::string, 2>& rank_alleles() {
  static const std::array<std::string, 2> alleles{"low", "high"};
  return alleles;
}

class NodeFinder {
 public:
  NodeFinder(const Labels& labels, bool is_ranked, std::string_view input)
      : labels_(labels), is_ranked_(is_ranked), input_(input), index_(labels.ids) {}

  [[nodiscard]] std::vector<Node> nodes_of(const NamedBloc& bloc) const {
    std::vector<Node> nodes;
    for (const auto& [id, allele] : bloc.members) {
      const std::span<const Index> found = index_.find(id);
      if (found.size() != 1) {
        throw Error(
            fmt::format("{}: it has no {}, which is in bloc {}; give the run's input and reading options",
                        input_, excerpt(id), bloc.number));
      }
      const auto& alleles = is_ranked_ ? rank_alleles() : labels_.alleles[found.front()];
      if (allele != alleles[0] && allele != alleles[1]) {
        throw Error(fmt::format(
            "{}: the alleles of {} are {} and {}, but bloc {} has {}; give an input on the "
            "same strand as the run's",
            input_, excerpt(id), excerpt(alleles[0]), excerpt(alleles[1]), bloc.number, excerpt(allele)));
      }
      nodes.push_back({found.front(), static_cast<std::uint8_t>(allele != alleles[0])});
    }
    return nodes;
  }

 private:
  const Labels& labels_;
  bool is_ranked_;
  std::string_view input_;
  NameIndex index_;
};

/// The reference group's number, or -1.
Index find_reference(const SampleGroups& groups, const std::optional<std::string>& reference) {
  if (groups.names.size() < 2) {
    throw Error(fmt::format(
        "there is only one group, and nothing to compare it with ({}); give --group-column another",
        groups.description));
  }
  if (!reference) return -1;
  const auto found = std::ranges::find(groups.names, comparable(label_in(*reference)));
  if (found == groups.names.end()) {
    throw Error(
        fmt::format("--reference: there is no group {} in {}", excerpt(*reference), groups.description));
  }
  return found - groups.names.begin();
}

}  // namespace

bool are_ranked_blocs(const std::vector<NamedBloc>& blocs) {
  return !blocs.empty() && std::ranges::count(rank_alleles(), blocs.front().members.front().allele) > 0;
}

std::vector<CarrierRow> tabulate_carriers(const std::vector<NamedBloc>& blocs, const CallSource& source,
                                          const Labels& labels, const SampleGroups& groups,
                                          const CarrierOptions& options) {
  const Index reference = find_reference(groups, options.reference);
  const bool is_ranked = are_ranked_blocs(blocs);
  const NodeFinder finder(labels, is_ranked, options.input_name);
  const auto count = is_ranked ? count_duo_carriers : count_carriers;
  std::vector<CarrierRow> rows;
  std::vector<double> p;
  for (const NamedBloc& bloc : blocs) {
    const std::vector<Proportion> counts =
        count(source, finder.nodes_of(bloc), groups.of_sample, options.most_missing);
    Proportion all;
    for (const Proportion& group : counts) all = {all.count + group.count, all.total + group.total};
    for (Index group = 0; group < std::ssize(counts); ++group) {
      if (group == reference) continue;
      const Index other = counts.size() == 2 ? 1 - group : reference;
      const Proportion own = counts[group];
      const Proportion versus =
          other >= 0 ? counts[other] : Proportion{all.count - own.count, all.total - own.total};
      rows.push_back({bloc.number, std::ssize(bloc.members), groups.names[group],
                      other >= 0 ? groups.names[other] : "all others", own, versus,
                      compare_proportions(own, versus)});
      p.push_back(rows.back().association.p);
    }
  }
  // Two groups give every test twice, which leaves these q-values as they are.
  const std::vector<double> q = adjust_p_values(p);
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row].q = q[row];
  return rows;
}

void write_carriers(const std::vector<CarrierRow>& rows, TextOutput out) {
  out << "bloc\tnodes\tgroup\tcarriers\tsamples\tversus\tversus_carriers\tversus_samples\todds_ratio\tci_"
         "low\t"
         "ci_high\tp\tq\n";
  for (const CarrierRow& row : rows) {
    out << fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}", row.bloc, row.nodes, tsv_cell(row.group),
                       row.carriers.count, row.carriers.total, tsv_cell(row.versus),
                       row.versus_carriers.count, row.versus_carriers.total);
    const auto& [ratio, low, high, p] = row.association;
    for (const double value : {ratio, low, high, p, row.q}) out << "\t" << statistic_text(value, 10);
    out << "\n";
  }
  out.flush();
}

std::vector<CarrierRow> read_carriers(const std::filesystem::path& path) {
  NamedTable table(path, {"bloc", "group", "carriers", "odds_ratio"}, "what komet carriers writes");
  const auto text = [&](std::string_view name) { return label_in(table.text(table.column(name))); };
  const auto integer = [&](std::string_view name) { return table.integer(table.column(name)); };
  const auto number = [&](std::string_view name) { return table.number(table.column(name)); };
  const auto ratio = [&](std::string_view name) { return table.number_or_nan(table.column(name)); };
  std::vector<CarrierRow> rows;
  while (table.next()) {
    rows.push_back({integer("bloc"),
                    integer("nodes"),
                    text("group"),
                    text("versus"),
                    {integer("carriers"), integer("samples")},
                    {integer("versus_carriers"), integer("versus_samples")},
                    {ratio("odds_ratio"), ratio("ci_low"), ratio("ci_high"), number("p")},
                    number("q")});
  }
  return rows;
}

}  // namespace komet::detail
