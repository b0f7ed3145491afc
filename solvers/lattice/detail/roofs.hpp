#pragma once

#include <memory>

#include <komet/lattice/detail/engine.hpp>

namespace komet::detail::lattice {

/// The two loops whose rates bound the operator's. They get the same threads, instructions and kind of memory
/// as it does. Each call runs one to its end, and returns the work done.
class Roofs {
 public:
  /// The triad's three arrays together are as large as the links of so many sites in double.
  explicit Roofs(Index sites);
  ~Roofs();

  /// STREAM's a = b + s c, at its count of 24 bytes an element.
  double triad_bytes();

  /// Independent multiply-adds in registers: 256 bits wide on a CPU.
  double multiply_add_flops(Precision precision);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace komet::detail::lattice
