#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <komet/comm/detail/unit_list.hpp>
#include <komet/core/detail/counter.hpp>
#include <komet/core/detail/transfers.hpp>
#include <komet/metrics/detail/selection/findings.hpp>
#include <komet/metrics/detail/selection/ranking.hpp>
#include <komet/metrics/settings.hpp>

namespace komet::detail {

/// Gathers what the scans of tiles find, through two buffers of fixed size: one is emptied, to the sink or
/// into the ranking or the neighbourhoods, while a scan fills the other.
class Collector {
 public:
  struct Sizes {
    Index vectors;
    Index histogram_buckets;
    Index buffer_records;
    Index ranking_records;
  };

  /// The selection must outlive it.
  Collector(const ExecutionSpace& space, const Selection& selection,
            const std::vector<std::string>& histogram_columns, const Sizes& sizes, ResultSink sink);

  [[nodiscard]] const ExecutionSpace& space() const { return space_; }

  /// No value below this can be kept any more. It rises as a ranking fills.
  [[nodiscard]] double floor() const;

  /// Other ranks have found enough records to know these. See `Neighborhoods::raise_bars`.
  void raise_floor(double value);
  void raise_bars(Index first, std::span<const double> values);

  /// These two point into the execution space's memory.
  [[nodiscard]] const CutRule& cuts() const { return outlet_.cuts; }
  [[nodiscard]] const Floors& floors() const { return outlet_.floors; }

  /// Null unless the search is for the top.
  [[nodiscard]] const Ranking* ranking() const { return ranking_ ? &*ranking_ : nullptr; }

  /// Null unless the search is for neighbours.
  [[nodiscard]] const Neighborhoods* neighborhoods() const {
    return neighborhoods_ ? &*neighborhoods_ : nullptr;
  }

  /// Whether there is a histogram, which needs every pair scored.
  [[nodiscard]] bool counts_values() const { return outlet_.buckets > 0; }

  /// Calls `scan` on batches of these rows of a tile until all have been collected. A batch that overflows
  /// the buffer is scanned again in parts. The buffer must have room for `records_per_row`.
  void collect(Range rows, Index records_per_row, const std::function<void(Range, const Outlet&)>& scan);

  /// Passes on the records that are still on their way. It is work for the host while a device multiplies.
  void deliver();

  /// Treats records that another rank found like its own.
  void accept(std::span<const Record> records);

  /// Delivers what is on its way, and returns what the scans have counted since the last call.
  UnitCounts take_counts();

  /// Those of `Ranking::leaders` that reach the floor; none without a ranking.
  std::vector<Record> leaders(const std::function<bool(const Record&)>& wanted);

  /// Gives the ranking, if any, to the sink, and says whether its cut fell inside a tie.
  bool emit_ranking();

 private:
  /// From now on, scans drop what does not rank before this.
  void bar_from(const Record& record);

  /// Brings a device's copy of these vectors' bars up to date.
  void upload_bars(Range vectors);

  ExecutionSpace space_;
  ResultSink sink_;
  std::optional<Ranking> ranking_;
  std::optional<Neighborhoods> neighborhoods_;
  DeviceArray<Bar> bars_;  ///< Empty on a host backend.
  std::vector<std::string> histogram_columns_;
  Workspace<Record> buffers_{"komet::collector::buffers"};
  Record* spare_buffer_;
  Downloader downloader_;
  std::span<const Record> arriving_;
  Counter found_;
  Kokkos::View<AtomicCount*, Kokkos::LayoutRight, ExecutionSpace> totals_;
  DeviceArray<Index> places_;      ///< Empty on a host backend.
  DeviceArray<Index> cut_places_;  ///< Likewise.
  DeviceArray<std::uint8_t> sets_;
  Outlet outlet_;
  Index batch_rows_ = 1;  ///< Carried from tile to tile, whose density of records is usually alike.
};

}  // namespace komet::detail
