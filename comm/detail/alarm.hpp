#pragma once

#include <exception>
#include <memory>
#include <vector>

#include <komet/comm/detail/network.hpp>

namespace komet::detail {

/// Thrown on a rank to end its work when another has failed. It is no `std::exception`, so that no handler
/// takes it for a failure of its own.
struct OtherRankFailed {};

/// Spreads the news of a failure along a binary tree of the ranks, and lets them settle on one message.
class Alarm {
 public:
  /// The network must be the alarm's alone.
  explicit Alarm(std::unique_ptr<Network> network) : network_(std::move(network)) {}

  /// Throws `OtherRankFailed` if the news has come.
  void check();

  /// Waits for every rank to come here, with its own failure or none. Returns if none has any, and otherwise
  /// throws the first. From then on it throws that at once.
  void settle(const std::exception_ptr& own_failure);

 private:
  void listen();
  void raise();
  void wait_for(const Pending& transfer);
  std::exception_ptr share_failure(int failed_rank, const std::exception_ptr& own_failure);

  std::unique_ptr<Network> network_;
  std::vector<Pending> notices_;
  bool raised_ = false;
  std::exception_ptr settled_failure_;
};

}  // namespace komet::detail
