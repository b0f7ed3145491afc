#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/lattice/detail/engine.hpp>
#include <komet/lattice/detail/kernels/halo_exchange.hpp>
#include <komet/lattice/detail/kernels/hop.hpp>
#include <komet/lattice/detail/kernels/site_tables.hpp>
#include <komet/lattice/detail/kernels/vector_updates.hpp>

namespace komet::detail::lattice {
namespace {

/// A CPU's kernels block, so its interior goes in pieces, with calls to MPI between them.
constexpr Index interior_pieces = runs_on_host ? 8 : 1;

template <class Real>
class KokkosEngine final : public Engine {
 public:
  KokkosEngine(const GaugeField& gauge, const EngineSettings& settings)
      : settings_(settings),
        stencil_(gauge.domain()),
        sites_(padded_sites(stencil_)),
        halo_sources_(halo_source_table(stencil_)),
        exchange_(space_, stencil_, sizeof(HalfSpinor<Real>)),
        launcher_(space_, sites_, interior_pieces + 1) {
    for (const Parity parity : {Parity::even, Parity::odd}) {
      const int half = static_cast<int>(parity);
      links_[half] = link_table<Real>(gauge, stencil_, parity, shape(link_quads(settings.link_rows)));
      neighbours_[half] = neighbour_table(stencil_, parity, shape(directions));
    }
  }

  [[nodiscard]] const Stencil& stencil() const override { return stencil_; }

  Field make_field(Parity parity) override {
    return {std::make_shared<Spinors>("komet::lattice::spinors", spinor_quads * sites_), parity};
  }

  void clear(const Field& field) override { update("komet::lattice::clear", ClearQuad<Real>{quads(field)}); }

  void fill(const Field& field, const std::function<Spinor(const Coordinates&)>& spinor_at) override {
    memory(field).write([&](Quad<Real>* host) {
      for_each_on_host("komet::lattice::fill", stencil_.sites(), [&](Index number) {
        const Spinor spinor = spinor_at(stencil_.site(field.parity, number));
        for (int word = 0; word < spinor_quads; ++word) {
          const int spin = word % 2 * 2;
          host[shape(spinor_quads)(number, word)] =
              quad_of<Real>(spinor[spin][word / 2], spinor[spin + 1][word / 2]);
        }
      });
    });
  }

  void visit(const Field& field, const std::function<void(const Coordinates&, const Spinor&)>& see) override {
    memory(field).read([&](const Quad<Real>* host) {
      for (Index number = 0; number < stencil_.sites(); ++number) {
        Spinor spinor;
        for (int word = 0; word < spinor_quads; ++word) {
          const Quad<Real>& quad = host[shape(spinor_quads)(number, word)];
          const int spin = word % 2 * 2;
          spinor[spin][word / 2] = Complex(quad.lanes[0], quad.lanes[1]);
          spinor[spin + 1][word / 2] = Complex(quad.lanes[2], quad.lanes[3]);
        }
        see(stencil_.site(field.parity, number), spinor);
      }
    });
  }

  void hop(const Field& out, const Field& in) override { run_hop(out, nullptr, 1, in, nullptr); }

  void hop_onto(const Field& out, const Field& centre, double scale, const Field& in) override {
    run_hop(out, quads(centre), scale, in, nullptr);
  }

  Products hop_and_measure(const Field& out, const Field& centre, double scale, const Field& in,
                           const Field& shadow) override {
    run_hop(out, quads(centre), scale, in, quads(shadow));
    const auto sums = totals(most_sums);
    return {Complex(sums[0], sums[1]), Complex(sums[2], sums[3]), Complex(sums[4], sums[5]), sums[6]};
  }

  void add(const Field& out, const Field& x, Complex scale, const Field& y) override {
    update("komet::lattice::add", AddQuad<Real>{quads(out), quads(x), quads(y), Factor<Real>(scale)});
  }

  double norm_squared(const Field& field) override {
    update("komet::lattice::norm", SquareQuad<Real>{quads(field)}, true);
    return totals(1)[0];
  }

  double advance(const Advance& step) override {
    update("komet::lattice::advance",
           AdvanceQuad<Real>{quads(step.x), quads(step.r), quads(step.p), quads(step.v), quads(step.t),
                             Factor<Real>(step.alpha), Factor<Real>(step.omega), Factor<Real>(-step.omega),
                             Factor<Real>(step.beta)},
           true);
    return totals(1)[0];
  }

  void finish() override {
    space_.fence();
    check_launches();
  }

 private:
  using Spinors = Memory<Quad<Real>>;

  static const Spinors& memory(const Field& field) { return *static_cast<Spinors*>(field.memory.get()); }
  static Quad<Real>* quads(const Field& field) { return memory(field).data(); }

  [[nodiscard]] Shape shape(int words) const { return Shape{settings_.layout, words}; }

  std::array<double, most_sums> totals(int count) {
    return launcher_.totals(count, stencil_.domain().ranks());
  }

  template <class Update>
  void update(const char* label, const Update& each, bool measures = false) {
    launcher_.run(label, EachQuad<Real, Update>{each}, Range{0, sites_}, measures);
  }

  void run_hop(const Field& out, const Quad<Real>* centre, double scale, const Field& in,
               const Quad<Real>* shadow) {
    const int half = static_cast<int>(out.parity);
    const HopOperands<Real> operands{quads(out),
                                     quads(in),
                                     centre,
                                     shadow,
                                     links_[half].data(),
                                     neighbours_[half].data(),
                                     static_cast<const HalfSpinor<Real>*>(exchange_.incoming()),
                                     sites_,
                                     static_cast<Real>(scale),
                                     static_cast<Real>(settings_.antiperiodic_time ? -1 : 1)};
    Range rest{0, sites_};
    if (stencil_.halo_sites() > 0) {
      launcher_.run("komet::lattice::pack_halo",
                    PackHalo<Real>{static_cast<HalfSpinor<Real>*>(exchange_.outgoing()), halo_sources_.data(),
                                   quads(in), shape(spinor_quads)},
                    Range{0, stencil_.halo_sites()});
      exchange_.start();
      // A block with any site of the boundary waits for the halo.
      if (settings_.overlap) rest.begin = stencil_.interior_sites() / block_sites * block_sites;
      const Index step = round_up(divide_up(rest.begin, interior_pieces), team_sites);
      for (Index piece = 0; piece * step < rest.begin; ++piece) {
        hop_on(piece_of(Range{0, rest.begin}, step, piece), operands);
        exchange_.make_progress();
      }
      exchange_.finish();
    }
    hop_on(rest, operands);
  }

  void hop_on(Range sites, const HopOperands<Real>& operands) {
    if (settings_.layout == Layout::aos) {
      hop_in_layout<Layout::aos>(sites, operands);
    } else {
      hop_in_layout<Layout::soa>(sites, operands);
    }
  }

  template <Layout layout>
  void hop_in_layout(Range sites, const HopOperands<Real>& operands) {
    const bool measures = operands.shadow != nullptr;
    if (settings_.link_rows == 2) {
      launcher_.run("komet::lattice::hop_12", Hop<Real, layout, 2>(operands), sites, measures);
    } else {
      launcher_.run("komet::lattice::hop_18", Hop<Real, layout, 3>(operands), sites, measures);
    }
  }

  ExecutionSpace space_;
  EngineSettings settings_;
  Stencil stencil_;
  Index sites_;
  std::array<Memory<Quad<Real>>, 2> links_;
  std::array<Memory<Neighbour>, 2> neighbours_;
  Memory<HaloSource> halo_sources_;
  HaloExchange exchange_;
  Launcher launcher_;
};

}  // namespace

Layout default_layout() { return runs_on_host ? Layout::aos : Layout::soa; }

std::unique_ptr<Engine> make_engine(const GaugeField& gauge, const EngineSettings& settings) {
  // Links that were stored in single precision are off by up to about 1e-6.
  constexpr double most_error = 1e-5;
  if (const double error = settings.link_rows == 2 ? third_row_error(gauge) : 0; error > most_error) {
    throw Error(fmt::format(
        "the links are not in SU(3): a rebuilt row would be off by {:.1e}; use --links 18", error));
  }
  if (settings.precision == Precision::single) return std::make_unique<KokkosEngine<float>>(gauge, settings);
  return std::make_unique<KokkosEngine<double>>(gauge, settings);
}

}  // namespace komet::detail::lattice
