#pragma once

// A pass is one stage of one phase. Passes are equal stretches of the job's list of work units.

#include <algorithm>

#include <komet/apps/comet/flags.hpp>
#include <komet/comm/detail/schedule.hpp>
#include <komet/metrics/search.hpp>
#include <komet/metrics/store_blocks.hpp>

namespace komet::app::comet {

/// The units of the passes that were asked for. With several passes the list does not depend on `ranks`, so
/// each may run on another number of them.
inline detail::UnitList units_of_passes(const Flags& flags, Index vectors, int ranks) {
  const Index passes = flags.phases.count * flags.stages.count;
  const Index enough = passes > 1 ? 64 * passes : 8 * Index{ranks};
  Index blocks = std::min(detail::store_blocks(flags.way, vectors), vectors);
  const auto unit_count = [&] { return detail::Schedule(flags.way, vectors, blocks).unit_count(); };
  while (blocks < vectors && unit_count() < enough) ++blocks;

  const Range all{0, unit_count()};
  detail::UnitList list{blocks, {}, [](Index, const detail::UnitCounts&) {}};
  for (Index phase = flags.phases.wanted.begin; phase < flags.phases.wanted.end; ++phase) {
    const auto pass = [&](Index stage) {
      return detail::share_of(all, passes, phase * flags.stages.count + stage);
    };
    const Range units{pass(flags.stages.wanted.begin).begin, pass(flags.stages.wanted.end - 1).end};
    if (units.size() > 0) list.units.push_back(units);
  }
  return list;
}

}  // namespace komet::app::comet
