#include <algorithm>
#include <limits>
#include <utility>

#include <komet/metrics/detail/selection/collector.hpp>

namespace komet::detail {
namespace {

/// Where scans can read a list: in place on a host backend, and otherwise in `copy`.
template <class T>
const T* within_reach_of_scans(const std::string& label, std::span<const T> list, DeviceArray<T>& copy) {
  if (list.empty()) return nullptr;
  if (!runs_on_host) copy = copy_to_space<T>(label, list);
  return runs_on_host ? list.data() : copy.data();
}

}  // namespace

Collector::Collector(const ExecutionSpace& space, const Selection& selection,
                     const std::vector<std::string>& histogram_columns, const Sizes& sizes, ResultSink sink)
    : space_(space),
      sink_(std::move(sink)),
      spare_buffer_(buffers_.reserve(2 * sizes.buffer_records)),
      downloader_(space),
      found_(space, "komet::collector::found"),
      sets_(copy_to_space<std::uint8_t>("komet::collector::sets", selection.in_second_set)) {
  if (selection.top) ranking_.emplace(*selection.top, sizes.ranking_records);
  if (selection.neighbors) {
    const std::span<const Bar> bars = neighborhoods_.emplace(sizes.vectors, *selection.neighbors).bars();
    outlet_.floors = {within_reach_of_scans<Bar>("komet::collector::bars", bars, bars_)};
  }
  if (selection.histogram) {
    histogram_columns_ = histogram_columns;
    outlet_.buckets = sizes.histogram_buckets;
    outlet_.histogram_columns = std::ssize(histogram_columns);
  }
  totals_ = decltype(totals_)("komet::collector::totals",
                              tallies_before_histogram + outlet_.buckets * outlet_.histogram_columns);
  outlet_.tallies = Tallies(totals_);
  outlet_.records = spare_buffer_ + sizes.buffer_records;
  outlet_.capacity = sizes.buffer_records;
  outlet_.admits_undefined = selection.undefined == Undefined::as_comet;
  outlet_.places = within_reach_of_scans<Index>("komet::collector::places", selection.places, places_);
  outlet_.least_distance = selection.least_distance;
  outlet_.window = selection.window.value_or(-1);
  outlet_.sets = selection.in_second_set.empty() ? nullptr : sets_.data();
  if (selection.cuts) {
    outlet_.cuts = CutRule(
        *selection.cuts,
        within_reach_of_scans<Index>("komet::collector::cut_places", selection.cuts->places, cut_places_));
  }
  outlet_.ranked = selection.top.has_value();
}

double Collector::floor() const {
  return outlet_.has_runner_up ? outlet_.runner_up.value : -std::numeric_limits<double>::infinity();
}

void Collector::raise_floor(double value) {
  bar_from({.i = std::numeric_limits<Index>::max(), .value = value});
}

void Collector::bar_from(const Record& record) {
  if (!outlet_.has_runner_up || in_rank_order(record, outlet_.runner_up)) outlet_.runner_up = record;
  outlet_.has_runner_up = true;
}

void Collector::raise_bars(Index first, std::span<const double> values) {
  neighborhoods_->raise_bars(first, values);
  if (!runs_on_host) upload_bars({first, first + std::ssize(values)});
}

void Collector::collect(Range rows, Index records_per_row,
                        const std::function<void(Range, const Outlet&)>& scan) {
  const Index safe_rows = outlet_.capacity / records_per_row;
  outlet_.first_untallied_row = 0;
  for (Index done = rows.begin; done < rows.end;) {
    const Range batch{done, std::min(done + std::max(batch_rows_, safe_rows), rows.end)};
    outlet_.found = found_.restart();
    scan(batch, outlet_);
    deliver();
    const Index found = found_.read();
    outlet_.first_untallied_row = std::max(outlet_.first_untallied_row, batch.end);

    if (found > outlet_.capacity) {
      batch_rows_ = batch.size() * outlet_.capacity / (2 * found);
      continue;
    }
    if (4 * found < outlet_.capacity) batch_rows_ = std::max(batch_rows_, 2 * batch.size());
    done = batch.end;
    if (found == 0) continue;
    arriving_ = downloader_.start(outlet_.records, found);
    std::swap(outlet_.records, spare_buffer_);
    // The sooner they are taken in, the sooner the floors rise.
    if (ranking_ || neighborhoods_) deliver();
  }
}

void Collector::deliver() {
  if (arriving_.empty()) return;
  downloader_.wait();
  accept(std::exchange(arriving_, {}));
}

void Collector::accept(std::span<const Record> records) {
  if (neighborhoods_) {
    neighborhoods_->add(records);
    if (runs_on_host || records.empty()) return;
    // A tile's records lie in two blocks.
    for (const auto member : {&Record::i, &Record::j}) {
      const auto [first, last] = std::ranges::minmax(records, {}, member);
      upload_bars({first.*member, last.*member + 1});
    }
  } else if (ranking_) {
    ranking_->add(records);
    if (const std::optional<Record>& runner_up = ranking_->runner_up()) bar_from(*runner_up);
  } else {
    sink_(records);
  }
}

void Collector::upload_bars(Range vectors) {
  const std::span<const Bar> bars = neighborhoods_->bars();
  const Kokkos::View<const Bar*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> own(bars.data(), bars.size());
  const Kokkos::pair<Index, Index> part(vectors.begin, vectors.end);
  Kokkos::deep_copy(space_, Kokkos::subview(bars_, part), Kokkos::subview(own, part));
  space_.fence();
}

UnitCounts Collector::take_counts() {
  deliver();
  space_.fence();
  Kokkos::Experimental::contribute(totals_, outlet_.tallies);
  const auto totals = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), totals_);
  const auto total = [&](int tally) { return static_cast<Index>(totals(tally)); };
  UnitCounts counts{.undefined = total(undefined_tally),
                    .histogram = {histogram_columns_,
                                  {totals.data() + tallies_before_histogram, totals.data() + totals.size()}},
                    .linked = total(linked_tally),
                    .sparse = total(sparse_tally)};
  outlet_.tallies.reset();
  Kokkos::deep_copy(totals_, AtomicCount{0});
  return counts;
}

std::vector<Record> Collector::leaders(const std::function<bool(const Record&)>& wanted) {
  if (!ranking_) return {};
  return ranking_->leaders([&](const Record& record) { return record.value >= floor() && wanted(record); });
}

bool Collector::emit_ranking() {
  if (!ranking_) return false;
  sink_(ranking_->finish());
  return ranking_->cut_in_tie();
}

}  // namespace komet::detail
