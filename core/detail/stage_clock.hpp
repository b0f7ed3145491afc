#pragma once

#include <utility>

#include <komet/core/stopwatch.hpp>

namespace komet::detail {

/// A region that Kokkos Tools show, for as long as this lives. With no tool loaded it costs one test.
class Region {
 public:
  explicit Region(const char* name);
  ~Region();
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

 private:
  bool is_shown_;
};

/// Shares wall-clock time out among stages. A stage that starts inside another pauses it.
class StageClock {
 public:
  /// While it lives, the time outside inner stages is added to `seconds`. It is a `Region` too.
  class Stage {
   public:
    Stage(StageClock& clock, const char* name, double& seconds)
        : region_(name), clock_(clock), outer_(clock.switch_to(&seconds)) {}
    ~Stage() { clock_.switch_to(outer_); }

   private:
    Region region_;
    StageClock& clock_;
    double* outer_;
  };

  [[nodiscard]] Stage enter(const char* name, double& seconds) { return {*this, name, seconds}; }

 private:
  double* switch_to(double* stage) {
    if (stage_ != nullptr) *stage_ += since_.seconds();
    since_ = {};
    return std::exchange(stage_, stage);
  }

  double* stage_ = nullptr;
  Stopwatch since_;
};

}  // namespace komet::detail
