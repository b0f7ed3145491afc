#pragma once

#include <chrono>
#include <thread>

namespace komet::detail {

/// Passes the time between the polls of one wait. A long wait sleeps, since the rank that it waits for may
/// need this core.
class Idler {
 public:
  void operator()() {
    if (++polls_ < eager_polls) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }

 private:
  static constexpr long eager_polls = 200;

  long polls_ = 0;
};

}  // namespace komet::detail
