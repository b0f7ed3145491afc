#include <algorithm>
#include <utility>

#include <komet/core/detail/kokkos_scope.hpp>
#include <komet/core/error.hpp>
#include <komet/core/stopwatch.hpp>
#include <komet/io/detail/join/input_list.hpp>
#include <komet/io/detail/opening.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/detail/open_dataset.hpp>
#include <komet/run/detail/rank_crew.hpp>

namespace komet::detail {
namespace {

template <VectorElement Element>
void adopt(Input<Element> input, OpenDataset& data) {
  data.summary = summary_of(input);
  data.vectors = input.source->vector_count();
  data.samples = input.source->sample_count();
  data.traits = input.source->traits();
  data.source = std::move(input.source);
  data.labels = std::move(input.labels);
  data.sample_names = std::move(input.samples);
  data.families = std::move(input.families);
  if (data.metric().statistic != Statistic::none) data.pedigrees = std::move(input.pedigrees);
}

Format checked_format(const DataRequest& request) {
  if (request.path.empty()) throw UsageError("the request names no input; set its path");
  if (request.double_precision && info_of(request.metric).reads_calls()) {
    throw UsageError(std::string(info_of(request.metric).title) +
                     " counts calls exactly; leave out double precision");
  }
  for (const std::filesystem::path& file : inputs_of(request.path, request.reading))
    check_ranks_can_share(file, request.ranks);
  return request.reading.format ? *request.reading.format : format_of(request.path);
}

}  // namespace

OpenDataset::OpenDataset(const DataRequest& asked)
    : request(asked), budget(budget_for(asked.memory, asked.ranks)), format(checked_format(asked)) {
  require_kokkos();
  request.reading.memory = budget.input;
  request.reading.with_labels = request.ranks.rank() == 0;
  if (has_two_axes(format)) return;
  if (request.quantiles.middle == Middle::neutral)
    throw UsageError("--middle is for tables and arrays, which Komet cuts into low and high; leave it out");
  request.quantiles.middle = Middle::missing;
}

void OpenDataset::open(Watcher& watcher, Wishes wishes) {
  const Stopwatch clock;
  files_as_opened.emplace(files());
  meet_before_reading(request.ranks);
  const RankCrew crew(request.ranks.ranks());
  Opening opening{crew, wishes.wants_fingerprint, wishes.may_share_labels};
  watcher.during(Stage::reading, [&] {
    if (metric().vectors == VectorKind::genotypes) {
      adopt(opening.genotypes(request.path, request.reading), *this);
    } else if (metric().vectors == VectorKind::ranks) {
      adopt(opening.ranked(request.path, request.reading, request.quantiles), *this);
    } else if (request.double_precision) {
      adopt(opening.abundances<double>(request.path, request.reading), *this);
    } else {
      adopt(opening.abundances<float>(request.path, request.reading), *this);
    }
  });
  fingerprint_part = opening.fingerprint_part;
  shares_labels = opening.label_share.has_value();
  if (shares_labels) {
    const auto id = [](const Labels& own, Index vector) { return own.ids[vector]; };
    summary.vectors = {vectors, say_of_end(false, id), say_of_end(true, id)};
  }
  open_seconds = clock.seconds();
}

std::vector<std::filesystem::path> OpenDataset::files() const {
  return files_read(request.path, request.reading);
}

bool OpenDataset::is_scaled() const {
  return std::ranges::count(summary.notes, "scaled_for_depth", &InputNote::key) > 0;
}

Atlas OpenDataset::atlas() const {
  if (!shares_labels) return Atlas(labels);
  Ranks& ranks = request.ranks.ranks();
  Atlas whole(labels, RankCrew(ranks));
  const std::vector<Spot> own =
      std::exchange(whole.spots, std::vector<Spot>(ranks.rank() == 0 ? vectors : 0));
  char* next = reinterpret_cast<char*>(whole.spots.data());
  take_in_turn({reinterpret_cast<const char*>(own.data()), own.size() * sizeof(Spot)}, ranks,
               [&](std::string_view bytes) { next = std::ranges::copy(bytes, next).out; });
  return whole;
}

std::string OpenDataset::say_of_end(bool is_last,
                                    const std::function<std::string(const Labels&, Index)>& describe) const {
  const Index count = std::ssize(labels.ids);
  std::string said;
  take_in_turn(count == 0 ? "" : describe(labels, is_last ? count - 1 : 0), request.ranks.ranks(),
               [&](std::string_view next) {
                 if (!next.empty() && (is_last || said.empty())) said = next;
               });
  return said;
}

NameRange name_range(Index count, const std::vector<std::string>& names) {
  if (names.empty()) return {count, "0", std::to_string(count - 1)};
  return {count, names.front(), names.back()};
}

}  // namespace komet::detail
