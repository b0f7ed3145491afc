// Which samples are cases, from a sheet or from the .fam.

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include <komet/io/detail/names/roster.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/read/table_cell.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/text.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/detail/search_run.hpp>

namespace komet::detail {
namespace {

constexpr std::string_view status_way_out = "give --groups a sheet with each sample's name and status";

/// G is the same either way, so this only settles which count is called the cases.
bool names_controls(const std::string& group) {
  constexpr std::array words{"control", "controls", "ctrl", "healthy", "normal", "unaffected"};
  return std::ranges::count(words, to_lower(group)) > 0;
}

/// Left to itself, the reader takes the only column that divides the samples. Beside a status that is empty
/// or constant, that is some other one.
SampleGroups read_status_column(SampleSheet sheet, const OpenDataset& data) {
  SampleGroups groups = read_groups(sheet, data.sample_names, data.families, data.samples);
  const auto is_status = [](const std::string& title) {
    const std::string key = key_of(title);
    return key.starts_with("pheno") || key.starts_with("affect") || key.starts_with("case") ||
           key.ends_with("status");
  };
  if (!sheet.group_column.empty() || is_status(groups.title)) return groups;
  if (const auto titled = std::ranges::find_if(groups.titles, is_status); titled != groups.titles.end()) {
    sheet.group_column = *titled;
    return read_groups(sheet, data.sample_names, data.families, data.samples);
  }
  if (const std::string key = key_of(groups.title); key == "sex" || key == "gender") {
    throw Error(
        fmt::format("{}: only the column {} divides the samples; add a status, or name that column with "
                    "--group-column if it is meant",
                    sheet.path.native(), excerpt(groups.title)));
  }
  return groups;
}

std::vector<Status> status_in_sheet(const SampleSheet& sheet, const OpenDataset& data,
                                    std::string& description, std::vector<InputNote>& notes) {
  const SampleGroups groups = read_status_column(sheet, data);
  if (groups.names.size() == 1) {
    throw Error(
        fmt::format("the status is constant ({}), and a test needs both cases and controls; give "
                    "--group-column another column, or loosen the filters on samples",
                    groups.description));
  }
  if (groups.names.size() > 2) {
    throw Error(
        fmt::format("the status has {} groups ({}), and a test needs two: cases and controls; write NA "
                    "for the others, or give --group-column another column",
                    groups.names.size(), groups.description));
  }
  const int controls = names_controls(groups.names[1]) ? 1 : 0;
  std::vector<Status> status(data.samples);
  std::ranges::transform(groups.of_sample, status.begin(), [&](int group) {
    return group < 0 ? Status::unknown : group == controls ? Status::control : Status::affected;
  });
  description = groups.description;
  notes.insert(notes.end(), groups.notes.begin(), groups.notes.end());
  return status;
}

std::vector<Status> status_in_pedigrees(const OpenDataset& data, std::string& description) {
  const std::string input = data.name();
  if (data.pedigrees.empty())
    throw Error(fmt::format("{} has no status of cases and controls; {}", input, status_way_out));
  const char* const file = data.format == Format::tped ? ".tfam" : ".fam";

  std::vector<Status> status;
  bool has_zeros = false;
  for (const std::string& pedigree : data.pedigrees) {
    const std::string_view cell = std::string_view(pedigree).substr(pedigree.rfind(' ') + 1);
    const double code = parse_cell(cell, false).value_or(-1);
    if (!std::isnan(code) && code != -9 && code != 0 && code != 1 && code != 2) {
      throw Error(
          fmt::format("the {} of {} gives {} the phenotype {}, which is no status; write 1 for a control, "
                      "2 for a case and -9 for unknown, or {}",
                      file, input, excerpt(data.sample_names[status.size()]), excerpt(cell), status_way_out));
    }
    has_zeros = has_zeros || code == 0;
    status.push_back(code == 1 ? Status::control : code == 2 ? Status::affected : Status::unknown);
  }

  const Index controls = std::ranges::count(status, Status::control);
  const Index cases = std::ranges::count(status, Status::affected);
  if (controls + cases == 0) {
    throw Error(
        fmt::format("the {} of {} gives no sample a status; write 1 for a control and 2 for a case in its "
                    "last column, or {}",
                    file, input, status_way_out));
  }
  if (controls == 0 || cases == 0) {
    throw Error(
        fmt::format("the status in the {} of {} is constant: it has {} and {}{}; write 1 for a control "
                    "and 2 for a case, or {}",
                    file, input, counted(cases, "case"), counted(controls, "control"),
                    has_zeros ? ", and 0 stands for unknown there" : "", status_way_out));
  }
  description =
      fmt::format("{} and {}, from the {}", counted(cases, "case"), counted(controls, "control"), file);
  return status;
}

}  // namespace

void check_status_sheet(const SampleSheet& sheet, const MetricInfo& metric) {
  if (!sheet.path.empty() && metric.statistic != Statistic::interaction)
    throw UsageError(fmt::format("{} takes no status; leave that sheet out", metric.title));
  if (sheet.path.empty() && !(sheet.group_column.empty() && sheet.sample_column.empty()))
    throw UsageError("--group-column and --sample-column need --groups SHEET");
}

std::vector<Status> read_status(const SampleSheet& sheet, const OpenDataset& data, std::string& description,
                                std::vector<InputNote>& notes) {
  std::vector<Status> status = sheet.path.empty() ? status_in_pedigrees(data, description)
                                                  : status_in_sheet(sheet, data, description, notes);
  const std::vector<std::string> names = names_or_numbers(data.sample_names, data.samples);
  Strays unknown;
  for (Index sample = 0; sample < data.samples; ++sample) {
    if (status[sample] == Status::unknown) unknown.add(names[sample]);
  }
  add_note(notes, "without_status", unknown.count(), "sample",
           fmt::format("with no status{} left out: {}",
                       sheet.path.empty() ? "" : " in " + sheet.path.native(), unknown.examples()));
  return status;
}

}  // namespace komet::detail
