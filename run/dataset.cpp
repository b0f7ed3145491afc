#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include <komet/io/detail/text.hpp>
#include <komet/run/dataset.hpp>
#include <komet/run/detail/open_dataset.hpp>

namespace komet {
namespace {

/// A dataset must know its files even after the program has changed its folder.
DataRequest with_absolute_paths(DataRequest request) {
  Filters& filters = request.reading.filters;
  std::vector paths{&request.path,    &request.reading.scratch_folder,
                    &filters.extract, &filters.exclude,
                    &filters.keep,    &filters.remove};
  std::ranges::transform(request.reading.further_inputs, std::back_inserter(paths),
                         [](std::filesystem::path& path) { return &path; });
  for (std::filesystem::path* path : paths) {
    const bool is_only_name = path == &request.path && request.reading.held;
    if (!path->empty() && *path != "-" && !is_only_name) *path = std::filesystem::absolute(*path);
  }
  return request;
}

}  // namespace

std::string InputSummary::text() const {
  const auto text_of = [](const NameRange& names, std::string_view noun) {
    const std::string first = detail::excerpt(names.first);
    const std::string ends = names.count > 1 ? first + " to " + detail::excerpt(names.last) : first;
    return counted(names.count, noun) + (names.count > 0 ? ", " + ends : "");
  };
  return text_of(vectors, "vector") + "; " + text_of(samples, "sample");
}

Dataset::Dataset(std::shared_ptr<const detail::OpenDataset> state) : state_(std::move(state)) {}

Index Dataset::vector_count() const { return state_->vectors; }

Index Dataset::sample_count() const { return state_->samples; }

const Labels& Dataset::labels() const { return state_->labels; }

const std::vector<std::string>& Dataset::samples() const { return state_->sample_names; }

InputSummary Dataset::summary() const { return state_->summary; }

Dataset open_dataset(const DataRequest& request, const Observer& observer) {
  std::shared_ptr<detail::OpenDataset> data;
  request.ranks.together([&] {
    detail::Watcher watcher(observer);
    data = std::make_shared<detail::OpenDataset>(with_absolute_paths(request));
    // Ranks are likely to write a store, and their disks are slower than a checksum.
    data->open(watcher, {.wants_fingerprint = request.ranks.size() > 1});
    data->files_as_opened->check_unchanged();
  });
  return Dataset(data);
}

}  // namespace komet
