#pragma once

// CCC and DUO from a fused kernel's list, which has only the product of the signs, perhaps only part-way.

#include <span>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/metrics/detail/kernels/fused_kernel.hpp>
#include <komet/metrics/detail/selection/collector.hpp>
#include <komet/metrics/detail/tables/scorer.hpp>

namespace komet::detail {

/// For `TableScorer::exact_sums`: the lanes of a thread share the words, and so read them side by side.
struct CountInLanes {
  const Team& team;

  template <class Sum, class AddWord>
  KOKKOS_FUNCTION Sum add_up(Range words, const AddWord& add_word) const {
    Sum sum{};
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, words.size()),
        [&](Index word, Sum& own) { add_word(words.begin + word, own); }, sum);
    return sum;
  }
};

template <class Scorer>
struct ScoreCandidates {
  Scorer scorer;
  const Candidate* candidates;
  Index counted;
  Range batch;
  Outlet outlet;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index number = batch.begin + Index{team.league_rank()} * team.team_size() + team.team_rank();
    if (number >= batch.end) return;
    const Candidate candidate = candidates[number];
    if (!scorer.places.includes(candidate.row, candidate.column)) return;
    const auto sums =
        scorer.exact_sums(candidate.row, candidate.column, candidate.sum, counted, CountInLanes{team});
    Kokkos::single(Kokkos::PerThread(team), [&] {
      Findings<Scorer::most_records> findings(outlet, number);
      if (scorer.admits(candidate.row, candidate.column, findings))
        scorer.score(candidate.row, candidate.column, sums, findings);
      findings.hand_in();
    });
  }
};

/// The candidates' sums go up to word `counted`. If any `recounts`, a device gives each a whole warp.
template <class Scorer>
void collect_candidates(Collector& collector, const Scorer& scorer, std::span<const Candidate> candidates,
                        Index counted, bool recounts) {
  const int lanes = recounts && !runs_on_host ? 32 : 1;
  const int team_size = runs_on_host ? 1 : 128 / lanes;
  collector.collect({0, std::ssize(candidates)}, Scorer::most_records,
                    [&](Range batch, const Outlet& outlet) {
                      Kokkos::parallel_for(
                          "komet::tables::score_candidates",
                          TeamPolicy(collector.space(), static_cast<int>(divide_up(batch.size(), team_size)),
                                     team_size, lanes),
                          ScoreCandidates<Scorer>{scorer, candidates.data(), counted, batch, outlet});
                    });
}

/// The same for a `Sifter`'s list of a tile with so many columns. A thread takes a stretch of it, since the
/// host's atomics are slow.
template <class Scorer>
void collect_sifted(Collector& collector, const Scorer& scorer, std::span<const Candidate> candidates,
                    Index columns) {
  constexpr Index longest = 16;
  const Index stretch = lesser(Index{longest}, columns);
  const Range all{0, std::ssize(candidates)};
  const Index words = scorer.places.strips[0].calls.columns;
  const auto score_stretch = [&](Index number, const Outlet& outlet) {
    const Range some = piece_of(all, stretch, number);
    Findings<longest * Scorer::most_records> findings(outlet, number);
    for (const Candidate& candidate : candidates.subspan(some.begin, some.size()))
      scorer.score_signs(candidate.row, candidate.column, candidate.sum, words, findings);
    findings.hand_in();
  };
  collector.collect({0, divide_up(all.size(), stretch)}, stretch * Scorer::most_records,
                    [&](Range batch, const Outlet& outlet) {
                      run_host_tasks(
                          "komet::tables::score_sifted", batch.size(),
                          [&](Index task, int /*worker*/) { score_stretch(batch.begin + task, outlet); });
                    });
}

}  // namespace komet::detail
