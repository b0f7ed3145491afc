#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include <komet/core/index.hpp>

namespace komet::detail {

/// The summaries of a rank's own vectors: the few numbers that a metric needs of each vector alone.
class Summaries {
 public:
  struct Rule {
    Index bytes = 0;  ///< Of one summary.
    /// It is called on the host's threads, and may throw to refuse a vector.
    std::function<void(Index vector, const std::byte* elements, std::byte* summary)> make{};
  };

  Summaries(Range own, Index vector_bytes) : own_(own), vector_bytes_(vector_bytes) {}

  void follow(Rule rule) { rule_ = std::move(rule); }

  /// From now on none is made twice. It takes the memory of all the rank's summaries.
  void keep();

  /// Fills in the summaries of some own vectors, which lie one after another at `block`.
  void give(Range vectors, const std::byte* block, std::byte* summaries);

  [[nodiscard]] Index bytes() const { return rule_.bytes; }
  [[nodiscard]] Index made() const { return made_; }

 private:
  void make(Range vectors, const std::byte* block, std::byte* summaries);

  Range own_;
  Index vector_bytes_;
  Rule rule_;
  std::unique_ptr<std::byte[]> kept_;
  std::vector<bool> is_kept_;
  Index made_ = 0;
};

}  // namespace komet::detail
