#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <komet/core/index.hpp>

namespace komet::detail {

/// The processes that open one input together, so that each reads only a share of it. All make the same calls
/// in the same order. This class is a process on its own, and `run/` derives one of ranks from it.
///
/// The notes of the first are the ones that count, and it is the one to refuse an input.
class Crew {
 public:
  virtual ~Crew() = default;

  [[nodiscard]] virtual int size() const { return 1; }
  [[nodiscard]] virtual int number() const { return 0; }
  [[nodiscard]] bool is_first() const { return number() == 0; }
  [[nodiscard]] Range own_share(Index count) const { return share_of({0, count}, size(), number()); }

  /// Throws unless all have found these sizes. It comes before any call whose lengths depend on them.
  virtual void check_sizes(Index /*vectors*/, Index /*samples*/) const {}

  /// Gives each the sums, place by place.
  virtual void add_up(std::span<Index> /*numbers*/) const {}
  [[nodiscard]] Index total(Index own) const {
    add_up({&own, 1});
    return own;
  }

  /// Overwrites `bytes` with those of member `from`.
  virtual void broadcast(int /*from*/, std::span<std::byte> /*bytes*/) const {}

  /// Calls `visit(member, names)` with the names of each of the others in turn, which get `own` likewise.
  using NameVisitor = std::function<void(int, std::span<const std::string_view>)>;
  virtual void show_names(std::span<const std::string> /*own*/, const NameVisitor& /*visit*/) const {}

  /// Runs `read`, which takes this one's share. If any finds a fault in the input, the first member throws
  /// the earliest, as it would on its own.
  virtual void read_in_shares(const std::function<void()>& read) const { read(); }

  /// For sums whose rounding depends on their order. Each in turn calls `add(share)` on the `sums` that the
  /// one before has left, until one returns false, and all get the result.
  void add_in_turn(Index count, std::span<double> sums, const std::function<bool(Range)>& add) const {
    bool goes_on = true;
    for (int turn = 0; turn < size() && goes_on; ++turn) {
      read_in_shares([&] { goes_on = turn != number() || add(own_share(count)); });
      broadcast(turn, std::as_writable_bytes(std::span(&goes_on, 1)));
      broadcast(turn, std::as_writable_bytes(sums));
    }
  }
};

}  // namespace komet::detail
