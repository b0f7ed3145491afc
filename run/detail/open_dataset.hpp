#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <komet/io/detail/output/input_files.hpp>
#include <komet/io/detail/prepare/places.hpp>
#include <komet/run/dataset.hpp>
#include <komet/run/detail/budget.hpp>
#include <komet/run/detail/watcher.hpp>

namespace komet::detail {

/// What stands behind a `Dataset`.
struct OpenDataset {
  /// Collective. Settles all that needs no reading.
  explicit OpenDataset(const DataRequest& asked);

  /// See `Opening`.
  struct Wishes {
    bool wants_fingerprint = false;
    bool may_share_labels = false;
  };

  /// Collective.
  void open(Watcher& watcher, Wishes wishes);

  /// Calls `use(source)`, so that the rest of a run need not know the type of its elements.
  template <class Use>
  decltype(auto) with_source(const Use& use) const {
    return std::visit([&](const auto& owned) { return use(*owned); }, source);
  }

  [[nodiscard]] const MetricInfo& metric() const { return info_of(request.metric); }
  /// For messages.
  [[nodiscard]] std::string name() const { return input_name(request.path, request.reading); }
  /// The inputs, their companions and the filters' lists.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
  /// Whether counts were scaled for their depth before they were ranked.
  [[nodiscard]] bool is_scaled() const;

  /// Collective. On rank 0, that of all the vectors.
  [[nodiscard]] Atlas atlas() const;
  /// Collective. On rank 0, what `describe(labels, vector)` says of the first vector, or of the last.
  [[nodiscard]] std::string say_of_end(
      bool is_last, const std::function<std::string(const Labels&, Index)>& describe) const;

  DataRequest request;  ///< With its defaults filled in.
  Budget budget;
  Format format;

  // `open` sets the rest.

  std::optional<InputFiles> files_as_opened;
  std::variant<std::unique_ptr<CallSource>, std::unique_ptr<BlockSource<float>>,
               std::unique_ptr<BlockSource<double>>>
      source;
  Index vectors = 0;
  Index samples = 0;
  CallTraits traits;
  bool shares_labels = false;
  Labels labels;                                  ///< On rank 0 only, unless each rank has a share.
  std::vector<std::string> sample_names;          ///< On rank 0 only.
  std::vector<std::string> families;              ///< Likewise.
  std::vector<std::string> pedigrees;             ///< Likewise, and only for a test.
  std::optional<std::uint64_t> fingerprint_part;  ///< See `Opening`.
  InputSummary summary;
  double open_seconds = 0;
};

NameRange name_range(Index count, const std::vector<std::string>& names);

template <VectorElement Element>
InputSummary summary_of(const Input<Element>& input) {
  return {name_range(input.source->vector_count(), input.labels.ids),
          name_range(input.source->sample_count(), input.samples), input.notes};
}

}  // namespace komet::detail
