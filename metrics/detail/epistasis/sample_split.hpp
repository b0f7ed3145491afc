#pragma once

#include <array>
#include <span>
#include <vector>

#include <komet/core/calls.hpp>
#include <komet/metrics/metrics.hpp>

namespace komet::detail {

/// Group 0 is the controls, and group 1 the cases.
inline constexpr int status_groups = 2;

/// Rearranges a vector so that each group's calls have words of their own, and drops the samples without a
/// status. A product over those words is then the group's.
class SampleSplit {
 public:
  /// Each group's words are a whole number of grains, and at least one.
  SampleSplit(std::span<const Status> status, Index grain);

  [[nodiscard]] Range words(int group) const { return words_[group]; }
  [[nodiscard]] Index length() const { return words_.back().end; }

  /// Writes `length()` words.
  void apply(const CallWord* calls, CallWord* split) const;

 private:
  /// Closes the gaps between one group's calls in one word. In round r, the calls move that have bit r in
  /// their number of gaps, which never makes two collide.
  struct Squeeze {
    CallWord kept = 0;
    std::array<CallWord, 5> moves{};
    int bits = 0;  ///< Of those kept.
  };

  std::array<Range, status_groups> words_{};
  std::array<std::vector<Squeeze>, status_groups> squeezes_;
};

}  // namespace komet::detail
