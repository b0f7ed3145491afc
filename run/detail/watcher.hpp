#pragma once

#include <functional>
#include <string>

#include <komet/run/observer.hpp>

namespace komet::detail {

/// Tells an observer of a run's stages, which are Kokkos regions too, and asks it whether to go on.
class Watcher {
 public:
  using Steps = std::function<void(Index done, Index total)>;

  explicit Watcher(const Observer& observer) : observer_(observer) {}

  [[nodiscard]] const Observer& observer() const { return observer_; }

  void during(Stage stage, const std::function<void()>& work, Index comparisons_per_step = 1);

  /// Reports the steps of the present stage.
  [[nodiscard]] Steps steps() const;

  /// Throws `Cancelled` if the observer asks for that.
  void heed() const;

  /// From now on, the message of `Cancelled` ends with this.
  void on_cancel_say(std::string way_on) { way_on_ = std::move(way_on); }

 private:
  void report(const Progress& progress) const;

  const Observer& observer_;
  Progress start_;
  std::string way_on_;
};

}  // namespace komet::detail
