#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <komet/core/index.hpp>

namespace komet {

enum class Stage : std::uint8_t {
  reading,      ///< Opening an input. It reports only its start and its end, and cannot be cancelled.
  checking,     ///< Going through a store. Likewise.
  stratifying,  ///< Finding which samples are alike in ancestry or depth, or their components. Likewise.
  shuffling,    ///< The searches of shuffled data that a false discovery rate takes.
  comparing,
  writing,  ///< Sorting and writing rows of text, unless they go to a terminal.
};

/// A stage reports its start with no steps, then its steps, and then that it is over.
struct Progress {
  Stage stage = Stage::reading;
  Index done = 0;  ///< This rank's steps: pairs, triples or rows.
  Index total = 0;
  Index comparisons_per_step = 1;
  bool is_over = false;
};

/// What a search will take, as far as a trial on random vectors shows.
struct Estimate {
  double seconds = 0;  ///< To compare, without reading and writing.
  /// NaN if a false discovery rate is still to choose the threshold.
  double rows = 0;
  bool is_at_most =
      false;         ///< `rows` is a limit: that of `top`, or what is likely after a trial that found none.
  double bytes = 0;  ///< Of the output; 0 where none is named.
  Index trial_vectors = 0;
};

/// How a caller follows a run, and stops it. Each callback is optional, and is called on the thread that
/// started the run. What one throws ends the run on all ranks.
struct Observer {
  std::function<void(const Progress&)> progress{};
  /// Asked after each tile, and while a rank waits. Once it is true on any rank, all throw `Cancelled`. No
  /// output is then written, but a store keeps the work units that are done.
  std::function<bool()> cancelled{};
  /// Rank 0 hears this before a search that may take over half a minute.
  std::function<void(const Estimate&)> forecast{};
  /// Rank 0 hears, before the search, of a setting that slows it.
  std::function<void(const std::string&)> advice{};
};

}  // namespace komet
