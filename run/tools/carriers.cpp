#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include <komet/analysis/detail/carrier_table.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/opening.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/detail/open_dataset.hpp>
#include <komet/run/tools/carriers.hpp>

namespace komet {
namespace {

detail::RankedInput open_for_blocs(const detail::RankingRequest& source, const detail::Members& members) {
  if (are_ranked_blocs(members.blocs))
    return open_as_ranked(source, members.ranking, members.blocs.front().members.front().id);
  return {open_genotypes(source.input, source.reading), ""};
}

Index count_differing(const std::vector<detail::CarrierRow>& rows) {
  std::set<Index> differing;
  for (const detail::CarrierRow& row : rows) {
    if (row.q <= 0.05) differing.insert(row.bloc);
  }
  return std::ssize(differing);
}

}  // namespace

CarriersOutcome compare_carriers(const CarriersRequest& request) {
  if (request.sheet.path.empty())
    throw UsageError("give --groups SHEET, a table of the samples and their groups");
  if (std::isnan(request.most_missing) || request.most_missing < 0 || request.most_missing > 1)
    throw UsageError("--missing-nodes: give a share from 0 to 1");
  detail::compression_of(request.output);
  detail::RankingRequest source{request.input, request.reading, request.quantile, request.normalize};
  std::vector<std::filesystem::path> inputs = detail::files_read(source.input, source.reading);
  const detail::Members members = detail::read_members(request.blocs);
  const std::vector<detail::NamedBloc>& blocs = members.blocs;
  std::ranges::copy(detail::lists_of(members.ranking), std::back_inserter(inputs));
  inputs.insert(inputs.end(), {request.blocs, request.sheet.path});
  detail::OutputFiles outputs(inputs);
  detail::OutputFile& output = outputs.add(request.output);
  source.reading.scratch_folder = detail::scratch_folder_for(output);

  std::vector<detail::CarrierRow> rows;
  CarriersOutcome outcome;
  // Without a bloc, nothing says whether the input is to be read as genotypes or to be ranked.
  if (!blocs.empty()) {
    const detail::RankedInput opened = open_for_blocs(source, members);
    const Input<CallWord>& input = opened.input;
    const detail::SampleGroups groups =
        detail::read_groups(request.sheet, input.samples, input.families, input.source->sample_count());
    rows = tabulate_carriers(
        blocs, *input.source, input.labels, groups,
        {request.reference, request.most_missing, input_name(request.input, request.reading)});
    outcome = {std::ssize(blocs),
               count_differing(rows),
               detail::summary_of(input),
               {groups.description, groups.ungrouped, groups.notes},
               opened.description};
  }
  write_carriers(rows, detail::TextOutput(output));
  outputs.commit();
  return outcome;
}

}  // namespace komet
