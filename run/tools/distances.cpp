#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/run/detail/search_run.hpp>
#include <komet/run/tools/distances.hpp>

namespace komet {
namespace {

template <class Item, class Work>
void in_spans_on_threads(std::span<Item> items, Index step, const Work& work) {
  detail::run_host_tasks("komet::distances", detail::divide_up(std::ssize(items), step),
                         [&](Index piece, int /*worker*/) {
                           const Range some = detail::piece_of({0, std::ssize(items)}, step, piece);
                           work(items.subspan(some.begin, some.size()));
                         });
}

void find_distances(const detail::OpenDataset& data, const detail::DistanceList& list, const Search& search,
                    const Observer& observer) {
  if (!data.metric().has_distance)
    throw UsageError(fmt::format("{} gives no distances; open the dataset for PS", data.metric().title));
  const Index pairs = data.request.ranks.rank() == 0 ? data.vectors * (data.vectors - 1) / 2 : 0;
  if (std::ssize(list.values) != pairs)
    throw UsageError(
        fmt::format("there is room for {} distances; give it for {}", list.values.size(), pairs));
  data.files_as_opened->check_unchanged();

  const Output none;
  detail::SearchRun run(data, search, none, observer);
  const auto duty = run.ranks.attend_to([&] { run.watcher.heed(); });
  run.fit_to_data();
  if (run.ranks.size() == 1) run.selection.distances = list;
  detail::prefer_large_pages(list.values.data(), list.values.size_bytes());
  in_spans_on_threads(list.values, Index{1} << 20, [](std::span<double> some) {
    std::ranges::fill(some, std::numeric_limits<double>::quiet_NaN());
  });
  run.compare_all([&](std::span<const Record> records) {
    in_spans_on_threads(records, 4096, [&](std::span<const Record> some) {
      for (const Record& pair : some) list.at(pair.i, pair.j) = 1 - pair.value;
    });
  });
  data.files_as_opened->check_unchanged();
}

}  // namespace

void pair_distances(const Dataset& data, std::span<double> distances, const Search& search,
                    const Observer& observer) {
  const Search all{.kernel = search.kernel, .layout = search.layout, .grid = search.grid};
  data.state().request.ranks.together(
      [&] { find_distances(data.state(), {distances, data.vector_count()}, all, observer); });
}

}  // namespace komet
