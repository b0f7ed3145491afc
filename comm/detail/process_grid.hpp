#pragma once

#include <memory>

#include <komet/comm/communicator.hpp>
#include <komet/comm/detail/ranks.hpp>

namespace komet::detail {

/// One rank's place in a grid. Neighbours along the field axis have neighbouring ranks, and so usually a node
/// in common: they exchange the most.
struct GridPlace {
  int vector = 0;
  int field = 0;
  int replica = 0;

  GridPlace(const Grid& grid, int rank)
      : vector(rank / grid.fields % grid.vectors),
        field(rank % grid.fields),
        replica(rank / grid.fields / grid.vectors) {}
};

/// The ranks of a run, and the groups of them that one rank works with.
class ProcessGrid {
 public:
  /// Collective.
  ProcessGrid(Ranks& world, const Grid& shape)
      : shape_(shape),
        place_(shape, world.rank()),
        world_(world),
        fields_(shape.fields == 1 ? std::make_unique<Ranks>(lone_network())
                                  : world.split(world.rank() / shape.fields)),
        peers_(shape.vectors == world.size() ? nullptr
                                             : world.split(place_.replica * shape.fields + place_.field)) {}

  [[nodiscard]] const Grid& shape() const { return shape_; }
  [[nodiscard]] const GridPlace& place() const { return place_; }

  [[nodiscard]] Ranks& world() const { return world_; }
  /// Those with the same vectors and work, and other samples. They go in step.
  [[nodiscard]] Ranks& fields() const { return *fields_; }
  /// Those with the same samples, and between them one copy of every vector.
  [[nodiscard]] Ranks& peers() const { return peers_ ? *peers_ : world_; }

 private:
  Grid shape_;
  GridPlace place_;
  Ranks& world_;
  std::unique_ptr<Ranks> fields_;
  std::unique_ptr<Ranks> peers_;
};

}  // namespace komet::detail
