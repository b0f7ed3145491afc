// Every rank runs every test.

#include <gtest/gtest.h>

#include <komet/lattice/detail/nersc.hpp>

#include "reference.hpp"
#include "support/scratch_folder.hpp"

namespace komet::detail::lattice::test {
namespace {

TEST(Nersc, WhatOneGridWritesAnotherReads) {
  const komet::test::ScratchFolder folder;
  const std::filesystem::path path = world().ranks().broadcast(folder / "gauge.nersc");
  const std::vector<Domain> domains = on_every_grid({4, 2, 4, 6});
  for (int run = 0; run < 8; ++run) {
    const NerscFormat format{.rows = 2 + run % 2, .number_bytes = 4 + run / 2 % 2 * 4, .big_endian = run < 4};
    write_nersc(path, random_gauge(domains[run % domains.size()], run), format);
    const Domain& domain = domains[(run + 1) % domains.size()];
    const GaugeField gauge = NerscFile(path).read(domain);
    const Links expected = random_links(domain, run);
    double error = 0;
    for (Index number = 0; number < axes * gauge.held().volume(); ++number) {
      const Coordinates site = gauge.held().site(number / axes);
      const int axis = static_cast<int>(number % axes);
      const Link unit = product(gauge.link(site, axis), adjoint(expected(domain.wrapped(site), axis)));
      for (int row = 0; row < colours; ++row) error = std::max(error, std::abs(unit[row][row] - 1.0));
    }
    EXPECT_LT(error, format.number_bytes == 4 ? 3e-7 : 1e-14) << "run " << run;
  }
  world().ranks().barrier();
}

}  // namespace
}  // namespace komet::detail::lattice::test
