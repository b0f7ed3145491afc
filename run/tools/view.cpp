#include <algorithm>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/output/histogram_text.hpp>
#include <komet/io/detail/results/ranking_file.hpp>
#include <komet/io/detail/store/store.hpp>
#include <komet/io/text.hpp>
#include <komet/run/detail/budget.hpp>
#include <komet/run/detail/chosen_rows.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/tools/view.hpp>

namespace komet {

ViewOutcome view_store(const ViewRequest& request, const Observer& observer) {
  const detail::Compression compression = detail::compression_of(request.output);
  const detail::Budget budget = detail::divide_memory(request.memory);
  detail::Watcher watcher(observer);
  std::optional<detail::StoreReader> checked;
  watcher.during(Stage::checking, [&] { checked.emplace(request.store); });
  const detail::StoreReader& store = *checked;
  const detail::Manifest& manifest = store.manifest();
  if (!request.histogram.empty() && !manifest.histogram) {
    throw Error(
        fmt::format("{} has no histogram, since its search was given no --histogram; leave the option out",
                    request.store.native()));
  }
  const detail::ChosenRows chosen(store, request.choice);
  if (!request.histogram.empty() && !request.choice.chromosomes.empty()) {
    throw UsageError(
        "the histogram is of the whole search, and cannot be cut to --chr or --region; write it in a command "
        "of its own");
  }

  detail::OutputFiles outputs({request.store});
  detail::OutputFile& results = outputs.add(request.output);
  detail::RankingFile ranking_file(outputs, &results, detail::ranking_in_store(request.store, manifest));
  if (!request.histogram.empty()) {
    write_text(outputs.add(request.histogram), detail::histogram_text(store.histogram()));
  }
  const detail::RowFormat format(store.labels(), manifest.row_kind(), manifest.way, manifest.rate_columns(),
                                 manifest.count_in("covariates"));
  detail::ResultWriter writer(format, results.file(),
                              {.sort = !manifest.top,
                               .compression = compression,
                               .sort_memory = std::max(request.memory ? budget.total : 0, budget.sort),
                               .scratch_folder = detail::scratch_folder_for(results),
                               .max_output = request.max_output});
  const auto footprint_of = [&](Index rows) { return writer.least_footprint(static_cast<double>(rows)); };
  if (!writer.limit().allows(footprint_of(store.record_count())))
    writer.limit().check(footprint_of(chosen.count()));
  const detail::ChosenRows::Reading reading = chosen.read([&](std::span<const Record> records) {
    watcher.heed();
    writer.add(records);
  });
  detail::finish_rows(writer, results, watcher);
  ranking_file.commit();
  return {manifest.way,       store.compared(),     store.undefined(), reading.rows,
          reading.cut_in_tie, store.record_count(), reading.warning};
}

}  // namespace komet
