#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include <komet/analysis/detail/tally.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/io/detail/store/encoding.hpp>
#include <komet/metrics/detail/selection/cut_rule.hpp>

namespace komet::detail {

Tallier::Tallier(const RoundSearch& search, const std::vector<double>& thresholds, Selection selection,
                 const Tuning& tuning, const RoundLog& log, Index expected_runs)
    : search_(search),
      thresholds_(thresholds),
      selection_(std::move(selection)),
      tuning_(tuning),
      log_(log),
      runs_(expected_runs) {
  selection_.histogram = false;
}

Tally Tallier::count(Index round, const ByDistance<Index>& floors) {
  return recall_or_search(round, floors, {});
}

std::vector<Index> Tallier::count_highest(Index top) {
  Tally tally = recall_or_search(0, {}, top);
  for (const int other : {1, 2})
    std::ranges::transform(tally[0], tally[other], tally[0].begin(), std::plus());
  return tally[0];
}

Tally Tallier::recall_or_search(Index round, const ByDistance<Index>& floors, std::optional<Index> top) {
  // An entry of the log begins with what it is a count of.
  std::string entry;
  for (const Index number : {round, floors[0], floors[1], floors[2], top.value_or(0)})
    put_number(entry, number);

  Ranks& ranks = tuning_.communicator.ranks();
  std::vector<Index> counts(class_count * thresholds_.size());
  bool is_known = false;
  ranks.together([&] {
    const std::string known =
        ranks.broadcast(ranks.rank() == 0 && log_.recall ? log_.recall(runs_done_).value_or("") : "");
    is_known = known.starts_with(entry);
    if (!is_known) return;
    Decoder bytes(std::string_view(known).substr(entry.size()), "the counts of a round");
    for (Index& count : counts) count = bytes.number();
  });
  if (!is_known) {
    counts = search(round, floors, top);
    ranks.together([&] {
      ranks.reduce(std::span(counts), Reduction::sum);
      for (const Index count : counts) put_number(entry, count);
      if (ranks.rank() == 0 && log_.keep) log_.keep(runs_done_, entry);
    });
  }
  ++runs_done_;

  Tally tally;
  for (int kind = 0; kind < class_count; ++kind) {
    const auto own = std::span(counts).subspan(kind * thresholds_.size(), thresholds_.size());
    tally[kind].resize(own.size());
    std::partial_sum(own.rbegin(), own.rend(), tally[kind].rbegin());
  }
  return tally;
}

/// This rank's records between each threshold and the next, class after class.
std::vector<Index> Tallier::search(Index round, const ByDistance<Index>& floors, std::optional<Index> top) {
  Cuts& cuts = *selection_.cuts;
  std::ranges::transform(floors, cuts.thresholds.begin(), [&](Index floor) { return thresholds_[floor]; });
  selection_.thresholds.assign(cuts.strata.empty() ? 1 : 0, std::ranges::min(cuts.thresholds));
  selection_.top = top;
  Tuning tuning = tuning_;
  if (tuning.progress) {
    tuning.progress = [&](Index done, Index total) {
      // The runs' triples together may not fit an Index.
      const double share = static_cast<double>(done) / static_cast<double>(std::max<Index>(total, 1));
      const double all = (static_cast<double>(runs_done_) + share) / static_cast<double>(runs_);
      tuning_.progress(static_cast<Index>(all * static_cast<double>(total)), total);
    };
  }

  const CutRule rule(cuts, cuts.places.data());
  std::vector<Index> counts(class_count * thresholds_.size());
  const ResultSink sink = [&](std::span<const Record> records) {
    for (const Record& record : records) {
      const Index above =
          std::ranges::lower_bound(thresholds_, rule.measure_of(record)) - thresholds_.begin();
      ++counts[rule.class_of(record) * std::ssize(thresholds_) + above - 1];
    }
  };
  const UnitList on_own_rank;
  search_(round, selection_, sink, tuning, top ? nullptr : &on_own_rank);
  return counts;
}

}  // namespace komet::detail
