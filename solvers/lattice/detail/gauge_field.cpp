#include <algorithm>
#include <cmath>
#include <numeric>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/lattice/detail/gauge_field.hpp>
#include <komet/lattice/detail/noise.hpp>

namespace komet::detail::lattice {
namespace {

Box with_halos(const Domain& domain) {
  Box box = domain.own();
  for (int axis = 0; axis < axes; ++axis) {
    if (!domain.is_split(axis)) continue;
    box.first[axis] -= 1;
    box.size[axis] += 2;
  }
  return box;
}

/// For each of this rank's rows, the result of `gather(result, site, axis)` on all its links.
std::vector<double> gather_by_row(const GaugeField& gauge,
                                  const std::function<void(double&, const Coordinates&, int)>& gather) {
  const Box& own = gauge.domain().own();
  std::vector<double> results(own.rows());
  for_each_on_host("komet::lattice::measure", own.rows(), [&](Index row) {
    for (Coordinates site = own.row_start(row); site[0] < own.size[0]; ++site[0]) {
      for (int axis = 0; axis < axes; ++axis) gather(results[row], site, axis);
    }
  });
  return results;
}

double mean_of(const std::vector<double>& sums, const Domain& domain, int terms_per_site) {
  return domain.ranks().reduced(std::accumulate(sums.begin(), sums.end(), 0.0), Reduction::sum) /
         static_cast<double>(terms_per_site * domain.whole().volume());
}

}  // namespace

GaugeField::GaugeField(const Domain& domain)
    : domain_(domain), held_(with_halos(domain)), links_(axes * held_.volume()) {}

GaugeField::GaugeField(const Domain& domain, const std::function<Link(const Coordinates&, int)>& link_at)
    : GaugeField(domain) {
  for_each_on_host("komet::lattice::make_links", held_.volume(), [&](Index number) {
    const Coordinates site = domain_.wrapped(held_.site(number));
    for (int axis = 0; axis < axes; ++axis) links_[axes * number + axis] = link_at(site, axis);
  });
}

GaugeField unit_gauge(const Domain& domain) {
  return {domain,
          [](const Coordinates& /*site*/, int /*axis*/) { return Link{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}; }};
}

GaugeField random_gauge(const Domain& domain, std::uint64_t seed) {
  return {domain, [&](const Coordinates& site, int axis) {
            return random_link(seed, axes * domain.whole().number_of(site) + axis);
          }};
}

double plaquette(const GaugeField& gauge) {
  const auto add_squares = [&](double& sum, const Coordinates& site, int axis) {
    for (int other = 0; other < axis; ++other) {
      const Link one_way = product(gauge.link(site, axis), gauge.link(moved(site, axis, 1), other));
      const Link other_way = product(gauge.link(site, other), gauge.link(moved(site, other, 1), axis));
      for (int row = 0; row < colours; ++row) sum += dot(other_way[row], one_way[row]).real();
    }
  };
  return mean_of(gather_by_row(gauge, add_squares), gauge.domain(), colours * axes * (axes - 1) / 2);
}

double link_trace(const GaugeField& gauge) {
  const auto add_trace = [&](double& sum, const Coordinates& site, int axis) {
    for (int row = 0; row < colours; ++row) sum += gauge.link(site, axis)[row][row].real();
  };
  return mean_of(gather_by_row(gauge, add_trace), gauge.domain(), colours * axes);
}

double third_row_error(const GaugeField& gauge) {
  const auto keep_largest = [&](double& largest, const Coordinates& site, int axis) {
    const Link& link = gauge.link(site, axis);
    const ColourVector implied = third_row(link[0], link[1]);
    for (int column = 0; column < colours; ++column) {
      largest = std::max(largest, std::norm(implied[column] - link[2][column]));
    }
  };
  const double square = std::ranges::max(gather_by_row(gauge, keep_largest));
  return std::sqrt(gauge.domain().ranks().reduced(square, Reduction::most));
}

}  // namespace komet::detail::lattice
