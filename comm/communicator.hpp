#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <komet/core/index.hpp>

namespace komet {

namespace detail {
class Ranks;
}

/// The processes that share a run. `communicator_of`, in <komet/comm/mpi.hpp>, makes one from MPI's.
class Communicator {
 public:
  /// This process alone. It needs no MPI.
  Communicator();
  /// Internal.
  explicit Communicator(std::shared_ptr<detail::Ranks> ranks, int node_rank = 0, int node_size = 1);

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;

  /// This rank's number among those of them on its node, and how many those are.
  [[nodiscard]] int node_rank() const { return node_rank_; }
  [[nodiscard]] int node_size() const { return node_size_; }

  /// Runs `work` on every rank. If it throws on any, it throws on all, and the ranks can do nothing more
  /// jointly.
  void together(const std::function<void()>& work) const;

  /// Rank 0's text, on every rank. Call this and the next inside `together`.
  [[nodiscard]] std::string broadcast(const std::string& text) const;

  /// Every rank's number, on every rank.
  [[nodiscard]] std::vector<Index> gather_all(Index own) const;

  /// Internal.
  [[nodiscard]] detail::Ranks& ranks() const { return *ranks_; }

 private:
  std::shared_ptr<detail::Ranks> ranks_;
  int node_rank_;
  int node_size_;
};

/// How a run's ranks divide it. The product of the three is their number.
struct Grid {
  int vectors = 1;   ///< The vectors are cut into so many parts, each read and kept by its own ranks.
  int fields = 1;    ///< The samples likewise. Ranks along this axis add up their partial sums.
  int replicas = 1;  ///< So many ranks keep each part, and share its work.

  friend constexpr bool operator==(const Grid&, const Grid&) = default;
};

}  // namespace komet
