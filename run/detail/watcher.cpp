#include <array>

#include <komet/core/detail/stage_clock.hpp>
#include <komet/core/error.hpp>
#include <komet/run/detail/watcher.hpp>

namespace komet::detail {

void Watcher::during(Stage stage, const std::function<void()>& work, Index comparisons_per_step) {
  constexpr std::array regions{"komet::run::reading",   "komet::run::checking",  "komet::run::stratifying",
                               "komet::run::shuffling", "komet::run::comparing", "komet::run::writing"};
  const Region region(regions[static_cast<int>(stage)]);
  start_ = {.stage = stage, .comparisons_per_step = comparisons_per_step};
  report(start_);
  heed();
  work();
  report({.stage = stage, .comparisons_per_step = comparisons_per_step, .is_over = true});
}

Watcher::Steps Watcher::steps() const {
  return [this](Index done, Index total) {
    if (total > 0) report({start_.stage, done, total, start_.comparisons_per_step});
    heed();
  };
}

void Watcher::heed() const {
  try {
    if (observer_.cancelled && observer_.cancelled()) throw Cancelled("cancelled");
  } catch (const Cancelled& stop) {
    throw Cancelled(stop.what() + way_on_);
  }
}

void Watcher::report(const Progress& progress) const {
  if (observer_.progress) observer_.progress(progress);
}

}  // namespace komet::detail
