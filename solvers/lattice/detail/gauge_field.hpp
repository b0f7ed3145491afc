#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <komet/lattice/detail/domain.hpp>
#include <komet/lattice/detail/su3.hpp>

namespace komet::detail::lattice {

/// A rank's links on the host, in double. It also holds those one step beyond each split face, which it reads
/// or generates like its own, so links never travel between ranks.
class GaugeField {
 public:
  /// All zero.
  explicit GaugeField(const Domain& domain);

  /// `link_at(site, axis)` is called on several threads.
  GaugeField(const Domain& domain, const std::function<Link(const Coordinates&, int)>& link_at);

  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] const Box& held() const { return held_; }

  /// From `site`, which may be one step beyond this rank's own, to the next site along `axis`.
  [[nodiscard]] const Link& link(const Coordinates& site, int axis) const {
    return links_[axes * held_.number_of(domain_.wrapped_within_rank(site)) + axis];
  }

  /// The links of a row of `held`, by site and then axis.
  [[nodiscard]] std::span<Link> row(Index number) {
    const Index length = axes * held_.size[0];
    return std::span(links_).subspan(number * length, length);
  }

 private:
  Domain domain_;
  Box held_;
  std::vector<Link> links_;
};

GaugeField unit_gauge(const Domain& domain);

/// The same on any grid of ranks.
GaugeField random_gauge(const Domain& domain, std::uint64_t seed);

// These three are collective.

/// The mean of Re tr / 3 over all elementary squares.
double plaquette(const GaugeField& gauge);

/// The mean of Re tr / 3 over all links.
double link_trace(const GaugeField& gauge);

/// The furthest that any link's third row is from the one that its first two imply.
double third_row_error(const GaugeField& gauge);

}  // namespace komet::detail::lattice
