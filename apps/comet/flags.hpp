#pragma once

#include <optional>
#include <span>
#include <string>

#include <komet/run/tools/comet.hpp>

namespace komet::app::comet {

using Words = std::span<const std::string>;

/// The job, and the flags that only the command has a use for.
struct Flags : komet::comet::Job {
  int verbosity = 1;
  bool automatic_tc = false;
  std::optional<int> threads;
};

/// Throws `UsageError` unless the words make a run that `launched` ranks can do.
Flags parse_flags(Words words, int launched);

/// Throws `UsageError` for any other name than CoMet's three.
Metric parse_metric_type(const std::string& name);

}  // namespace komet::app::comet
