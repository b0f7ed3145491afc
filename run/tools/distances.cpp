#include <limits>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/run/detail/open_dataset.hpp>
#include <komet/run/tools/distances.hpp>

namespace komet {

std::vector<double> pair_distances(const Dataset& data, const Search& search, const Observer& observer) {
  if (!data.state().metric().has_distance || search.way != 2)
    throw UsageError("only pairs of PS have distances; open the dataset for it, and search for pairs");
  const Index vectors = data.vector_count();
  std::vector<double> distances;
  const Communicator& ranks = data.state().request.ranks;
  ranks.together([&] {
    const Index pairs = ranks.rank() == 0 ? vectors * (vectors - 1) / 2 : 0;
    distances.reserve(pairs);
    detail::prefer_large_pages(distances.data(), pairs * sizeof(double));
    distances.resize(pairs, std::numeric_limits<double>::quiet_NaN());
  });

  const ResultSink fill = [&](std::span<const Record> records) {
    constexpr Index step = 4096;
    const Range all{0, std::ssize(records)};
    detail::run_host_tasks(
        "komet::distances", detail::divide_up(all.size(), step), [&](Index piece, int /*worker*/) {
          const Range some = detail::piece_of(all, step, piece);
          for (const Record& pair : records.subspan(some.begin, some.size()))
            distances[pair.i * (2 * vectors - pair.i - 3) / 2 + pair.j - 1] = 1 - pair.value;
        });
  };
  run(data, search, {.records = fill}, observer);
  return distances;
}

}  // namespace komet
