#pragma once

#include <cstdint>
#include <vector>

#include <komet/lattice/detail/domain.hpp>

namespace komet::detail::lattice {

/// That of the sum of a site's coordinates. All of a site's neighbours have the other.
enum class Parity : std::uint8_t { even, odd };

/// Direction `2 * axis` is ahead along that axis, and `2 * axis + 1` behind.
inline constexpr int directions = 2 * axes;

constexpr int axis_of(int direction) { return direction / 2; }
constexpr int step_of(int direction) { return direction % 2 == 0 ? 1 : -1; }

/// Where a site finds a neighbour. It is one word, because the operator is bound by what it reads.
struct Neighbour {
  std::uint32_t in_halo : 1;
  std::uint32_t across_time : 1;  ///< The step crosses the lattice's boundary in time.
  std::uint32_t number : 30;      ///< Among the sites of the other parity, or in the halo.

  [[nodiscard]] constexpr bool is_plain() const { return !in_halo && !across_time; }
};

/// The order of a rank's sites of one parity, and how they connect. The interior, which needs nothing from
/// another rank, comes first. The halo has a face for each direction that leads to another rank.
class Stencil {
 public:
  explicit Stencil(const Domain& domain);

  [[nodiscard]] const Domain& domain() const { return domain_; }

  [[nodiscard]] Index sites() const { return domain_.own().volume() / 2; }
  [[nodiscard]] Index interior_sites() const { return interior_sites_; }
  [[nodiscard]] Index halo_sites() const { return face_starts_.back(); }
  [[nodiscard]] Range face(int direction) const {
    return {face_starts_[direction], face_starts_[direction + 1]};
  }

  [[nodiscard]] Coordinates site(Parity parity, Index number) const;
  [[nodiscard]] Neighbour neighbour(const Coordinates& site, int direction) const;

  /// The number of the site, of either parity, that fills `place` in the face `direction` of the rank that
  /// finds this one in that direction.
  [[nodiscard]] Index halo_source(int direction, Index place) const;

 private:
  [[nodiscard]] Index number_of(const Coordinates& site) const;
  [[nodiscard]] Index row_sites() const { return domain_.extents()[0] / 2; }

  Domain domain_;
  std::vector<Index> rows_;        ///< The rows of the rank's box, in this order.
  std::vector<Index> row_places_;  ///< The inverse.
  Index interior_sites_ = 0;
  std::array<Index, directions + 1> face_starts_{};
};

}  // namespace komet::detail::lattice
