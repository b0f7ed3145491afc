#pragma once

#include <string_view>

#include <komet/core/stopwatch.hpp>
#include <komet/run/observer.hpp>

namespace komet::app {

std::string_view stage_name(Stage stage);

/// One line on standard error, redrawn in place and wiped at the end of each stage. It shows only on a
/// terminal.
class ProgressBar {
 public:
  explicit ProgressBar(bool wanted);
  ~ProgressBar() { wipe(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// Cheap enough to call after every step. The last one wipes the line, since results may follow.
  void operator()(const Progress& progress);

 private:
  void draw(std::string_view line);
  void wipe();

  bool visible_;
  bool is_drawn_ = false;
  Stopwatch since_start_;
  Stopwatch since_drawn_;
};

}  // namespace komet::app
