#include <cmath>
#include <numbers>

#include <komet/core/detail/split_mix.hpp>
#include <komet/lattice/detail/noise.hpp>

namespace komet::detail::lattice {
namespace {

/// SplitMix64, which unlike the standard engines costs nothing to seed.
class Draws {
 public:
  Draws(std::uint64_t seed, Index number) : state_(seed) {
    state_ = bits() + number;
    state_ = bits();
  }

  /// Above 0, and at most 1.
  double uniform() { return static_cast<double>((bits() >> 11) + 1) * 0x1p-53; }

  ColourVector gaussian_vector() {
    ColourVector vector;
    for (Complex& entry : vector) {
      const double radius = std::sqrt(-std::log(uniform()));
      entry = std::polar(radius, 2 * std::numbers::pi * uniform());
    }
    return vector;
  }

 private:
  std::uint64_t bits() { return split_mix(state_ += split_mix_step); }

  std::uint64_t state_;
};

ColourVector normalized(ColourVector vector) {
  const double scale = 1 / std::sqrt(dot(vector, vector).real());
  for (Complex& entry : vector) entry *= scale;
  return vector;
}

}  // namespace

Link random_link(std::uint64_t seed, Index number) {
  Draws draws(seed, number);
  const ColourVector first = normalized(draws.gaussian_vector());
  const ColourVector second = normalized(third_row(first, draws.gaussian_vector()));
  return {first, second, third_row(first, second)};
}

Spinor random_spinor(std::uint64_t seed, Index number) {
  Draws draws(seed, number);
  Spinor spinor;
  for (ColourVector& vector : spinor) {
    for (Complex& entry : vector) entry = Complex{2 * draws.uniform() - 1, 2 * draws.uniform() - 1};
  }
  return spinor;
}

}  // namespace komet::detail::lattice
