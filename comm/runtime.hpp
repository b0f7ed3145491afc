#pragma once

#include <memory>
#include <optional>

#include <komet/comm/communicator.hpp>

namespace komet {

namespace detail {
class KokkosScope;
}

/// Keeps Kokkos running, for a program that does not start it itself. One a process, ever, unless
/// `Build::can_restart`.
class Runtime {
 public:
  /// Without `threads`, it takes this rank's share of the cores that it may use. The ranks of a node take its
  /// cards in turn. Every one of `ranks` makes the call; one that `is_idle` starts nothing.
  explicit Runtime(std::optional<int> threads = {}, const Communicator& ranks = {}, bool is_idle = false);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  /// Those that did start. Kokkos's Serial backend has one, whatever is asked.
  [[nodiscard]] int threads() const;

 private:
  std::unique_ptr<detail::KokkosScope> kokkos_;
};

}  // namespace komet
