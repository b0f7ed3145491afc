// Other people's gauge fields and results. Every rank runs every test.

#include <cmath>
#include <fstream>
#include <map>
#include <tuple>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/lattice/detail/nersc.hpp>
#include <komet/lattice/detail/pion.hpp>

#include "reference.hpp"
#include "support/test_data.hpp"

namespace komet::detail::lattice::test {
namespace {

class KnownAnswers : public komet::test::WithTestData {
 protected:
  /// The first column, kappa and the sign of the time boundary.
  using Case = std::tuple<std::string, std::string, std::string>;
  using Table = std::map<Case, std::vector<std::string>>;

  static std::filesystem::path file(const std::string& name) { return data_path("data/lattice") / name; }

  static Table read_table(const std::string& name) {
    std::ifstream text(file(name + ".expected.tsv"));
    std::string first;
    std::getline(text, first);
    Table table;
    for (std::string kappa, sign, time, value; text >> first >> kappa >> sign >> time >> value;) {
      table[{first, kappa, sign}].push_back(value);
    }
    return table;
  }

  static void expect_pion(const GaugeField& gauge, EngineSettings settings, const Table::value_type& row,
                          double tolerance) {
    const auto& [first, kappa, sign] = row.first;
    settings.antiperiodic_time = sign == "-1";
    const auto engine = make_engine(gauge, settings);
    Solver solver(*engine, std::stod(kappa));
    const std::vector<double> found = pion(solver).correlator;
    ASSERT_EQ(found.size(), row.second.size());
    for (std::size_t time = 0; time < found.size(); ++time) {
      EXPECT_NEAR(found[time] / std::stod(row.second[time]), 1, tolerance)
          << fmt::format("{}, kappa {}, boundary {}, t {}, {}, {} rows", first, kappa, sign, time,
                         komet::name_of(settings.layout), settings.link_rows);
    }
  }

  static void expect_table_of(const std::string& name) {
    SCOPED_TRACE(name);
    const NerscFile stored(file(name + ".nersc"));
    const GaugeField gauge = stored.read(Domain(world().ranks(), stored.header().extents));
    const Table table = read_table(name);
    const auto value = [&](const char* quantity) { return table.at({quantity, "-", "-"}).at(0); };
    EXPECT_EQ(fmt::format("{:08x}", stored.header().checksum), value("checksum"));
    EXPECT_NEAR(plaquette(gauge), std::stod(value("plaquette")), 1e-13);
    EXPECT_NEAR(link_trace(gauge), std::stod(value("link_trace")), 1e-13);

    const NerscFormat& format = stored.header().format;
    const bool loses_digits = format.rows == 3 && format.number_bytes == 4;
    ASSERT_GE(table.size(), 5);
    for (const auto& row : table) {
      if (std::get<0>(row.first) != "pion") continue;
      for (const Layout layout : {Layout::aos, Layout::soa}) {
        expect_pion(gauge, {.layout = layout}, row, 1e-9);
        expect_pion(gauge, {.layout = layout, .link_rows = 2}, row, loses_digits ? 1e-5 : 1e-9);
      }
    }
  }
};

TEST_F(KnownAnswers, OfTwoRowFiles) {
  expect_table_of("qdp_4444");
  expect_table_of("milc_4444_b7");
}

TEST_F(KnownAnswers, OfThreeRowFiles) {
  expect_table_of("milc_4444_wilson");
  expect_table_of("milc_4448");
}

TEST_F(KnownAnswers, OfADoublePrecisionFile) { expect_table_of("lqcdjl_4444_b5.7"); }

TEST_F(KnownAnswers, OfTheFreeField) {
  const Table table = read_table("free_field");
  ASSERT_EQ(table.size(), 4);
  for (const auto& row : table) {
    const std::string& size = std::get<0>(row.first);
    const Domain domain(world().ranks(), {size[0] - '0', size[2] - '0', size[4] - '0', size[6] - '0'});
    for (const Layout layout : {Layout::aos, Layout::soa}) {
      expect_pion(unit_gauge(domain), {.layout = layout}, row, 1e-9);
    }
  }
}

/// MILC's own results, for kappa 0.1 and a Gaussian source.
class Milc : public KnownAnswers {
 protected:
  static double source_at(const Coordinates& site) {
    Index square = 0;
    for (int axis = 0; axis < time_axis; ++axis) {
      const Index nearest = std::min(site[axis], 4 - site[axis]);
      square += nearest * nearest;
    }
    return site[time_axis] == 0 ? std::exp(-static_cast<double>(square) / (1.5 * 1.5)) : 0;
  }

  std::unique_ptr<Engine> load() {
    return make_engine(NerscFile(file("milc_4444_wilson.nersc")).read(domain_), {});
  }

  Domain domain_{world().ranks(), {4, 4, 4, 4}};
};

TEST_F(Milc, Correlator) {
  const auto engine = load();
  Solver solver(*engine, 0.1, {1e-8});
  const std::vector<double> found = pion(solver, source_at).correlator;
  const double published[] = {4.256091, 0.2693799, 0.06375621, 0.2668933};
  for (int time = 0; time < 4; ++time) EXPECT_NEAR(found[time] / 64 / published[time], 1, 1e-5);
}

TEST_F(Milc, Propagator) {
  const auto engine = load();
  Solver solver(*engine, 0.1, {1e-8});
  const Fermion source(*engine);
  const Fermion solution(*engine);
  std::ifstream stored(file("milc_4444_wilson.propagator.c64le"), std::ios::binary);
  std::vector<std::complex<float>> column(domain_.whole().volume() * spins * colours);
  for (int component = 0; component < spins * colours; ++component) {
    ASSERT_TRUE(stored.read(reinterpret_cast<char*>(column.data()), std::ssize(column) * 8));
    // MILC's gamma matrices have the other sign, so its M is gamma5 M gamma5.
    const double sign = component / colours < 2 ? 1 : -1;
    const Spinors expected = [&](const Coordinates& site) {
      Spinor spinor;
      auto next = column.begin() + domain_.whole().number_of(site) * spins * colours;
      for (ColourVector& vector : spinor) {
        for (Complex& entry : vector) entry = sign * Complex(*next++);
      }
      return times_gamma5(spinor);
    };
    set_source(*engine, source, source_at, component / colours, component % colours);
    solver.solve(solution, source);
    EXPECT_LT(distance(domain_, gathered(*engine, solution), expected), 1e-5) << "source " << component;
  }
}

}  // namespace
}  // namespace komet::detail::lattice::test
