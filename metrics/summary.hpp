#pragma once

#include <string>

#include <komet/comm/communicator.hpp>
#include <komet/core/histogram.hpp>
#include <komet/core/index.hpp>
#include <komet/core/layout.hpp>

namespace komet {

/// Wall-clock seconds in each stage of a run; with several ranks, their mean.
struct StageSeconds {
  double read = 0;      ///< Reading blocks from the source, and their per-vector sums.
  double multiply = 0;  ///< Packing and the tile products.
  double select = 0;    ///< Screening, scoring and ranking.
  double sink = 0;      ///< Inside the caller's sink.
  double wait = 0;      ///< Waiting for other ranks.
};

/// What a finished run did.
struct Summary {
  std::string kernel;
  Layout layout = Layout::soa;
  Index blocks = 0;         ///< How many blocks the input was read in.
  Index compared = 0;       ///< Pairs or triples, pruned ones included; with a window, those in it.
  Index undefined = 0;      ///< Those without a defined value.
  Index records = 0;        ///< Records given to the sink.
  bool cut_in_tie = false;  ///< `Selection::top` left out a record whose value equals the last one kept.
  Histogram histogram;      ///< Empty unless asked for.
  StageSeconds seconds;
  Grid grid;
  /// The comparisons (pairs or triples x samples) that the main product ran over. Pruning saved the rest.
  double multiplied = 0;
  Index bytes_exchanged = 0;  ///< Of vectors, between ranks.
  /// Epistasis: the pairs that passed, and that each of `InteractionRules` withheld. With `Selection::top`,
  /// they depend on the order of the work.
  Index linked = 0;
  Index sparse = 0;
};

}  // namespace komet
