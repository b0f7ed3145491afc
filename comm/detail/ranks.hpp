#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <komet/comm/detail/network.hpp>
#include <komet/core/index.hpp>

namespace komet::detail {

class StageClock;

/// What ranks do jointly. No wait here is blind: each ends with an exception when another rank fails, so
/// long as all are inside `together`. For one rank, everything returns at once.
class Ranks {
 public:
  /// Collective.
  explicit Ranks(std::unique_ptr<Network> network);
  ~Ranks();

  [[nodiscard]] int rank() const { return network_->rank(); }
  [[nodiscard]] int size() const { return network_->size(); }
  [[nodiscard]] Network& network() const { return *network_; }

  /// Runs `work` on every rank. If it throws on any, it throws on all: on the lowest rank that failed its own
  /// exception, and elsewhere one of the same kind with the same message. Calls may nest. After a
  /// failure, these ranks can do nothing more jointly.
  void together(const std::function<void()>& work);

  /// Attends to other ranks, and throws if one has failed. Long work should call it often.
  void poll();

  /// Polls until `done`.
  void wait(const std::function<bool()>& done);

  /// While the result lives, `poll` also calls `attend`.
  [[nodiscard]] std::shared_ptr<void> attend_to(std::function<void()> attend);

  /// While the result lives, `wait` counts as a stage of this clock.
  [[nodiscard]] std::shared_ptr<void> time_waits(StageClock& clock, double& seconds);

  void barrier();

  /// Rank 0's bytes, on every rank.
  std::string broadcast(const std::string& bytes);

  /// Overwrites `bytes` with those of rank `from`.
  void broadcast(int from, std::span<std::byte> bytes);

  /// The same from one rank to another, for those two to call.
  void pass(int from, int to, std::span<std::byte> bytes);

  /// On rank 0, every rank's bytes in order. Elsewhere, nothing.
  std::vector<std::string> gather(const std::string& bytes);

  /// Every rank's number, on every rank.
  std::vector<Index> gather_all(Index own);

  /// Combines the ranks' values, place by place, and gives every rank the result.
  template <Number T>
  void reduce(std::span<T> values, Reduction reduction);

  template <Number T>
  T reduced(T value, Reduction reduction) {
    reduce(std::span(&value, 1), reduction);
    return value;
  }

  /// The ranks that give the same `colour`, in their present order. They fail when these do, and must not
  /// outlive these. Their `together` and `split` still wait for all of these ranks.
  std::unique_ptr<Ranks> split(int colour);

 private:
  struct Shared;

  Ranks(std::unique_ptr<Network> network, std::shared_ptr<Shared> shared);

  std::unique_ptr<Network> network_;
  std::shared_ptr<Shared> shared_;
};

}  // namespace komet::detail
