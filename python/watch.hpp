#pragma once

#include <atomic>
#include <mutex>

#include <komet/core/error.hpp>
#include <komet/run/observer.hpp>

namespace komet::python {

/// What passes between a call, on the package's own thread, and the thread that waits for it.
class Watch {
 public:
  void cancel() { is_cancelled_ = true; }

  [[nodiscard]] Progress progress() const {
    const std::scoped_lock lock(mutex_);
    return progress_;
  }

  /// For the steps that the library does not watch.
  void heed() const {
    if (is_cancelled_) throw Cancelled("cancelled");
  }

  Observer observer() {
    const auto note = [this](const Progress& progress) {
      const std::scoped_lock lock(mutex_);
      progress_ = progress;
    };
    return {.progress = note, .cancelled = [this] { return is_cancelled_.load(); }};
  }

 private:
  std::atomic<bool> is_cancelled_ = false;
  mutable std::mutex mutex_;
  Progress progress_{.is_over = true};
};

}  // namespace komet::python
