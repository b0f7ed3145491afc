#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>
#include <type_traits>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/files/turned_copy.hpp>
#include <komet/io/detail/limits.hpp>
#include <komet/io/detail/read/matrix_source.hpp>

namespace komet::detail {
namespace {

/// A tile stays in the second-level cache while it is decoded, checked and copied out.
constexpr Index tile_cells = Index{32} << 10;

/// When a tile is turned, each of its places gives one vector this many cells or more: a cache line of
/// floats.
constexpr Index least_turned_lines = 16;

/// A line is what lies together in the bytes: a row, or a column of a column-major matrix.
struct Tile {
  Range lines;
  Range places;
  bool turned;  ///< A line holds one sample of each vector, and not one vector.
};

struct Workspace {
  std::vector<std::byte> bytes;
  std::vector<double> cells;
};

/// Tested on the bits, which compilers vectorize: one more in a full exponent carries into the sign.
template <class Real>
bool are_finite_and_unsigned(std::span<const Real> cells) {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  constexpr auto exponent_one = std::bit_cast<Bits>(std::numeric_limits<Real>::min());
  Bits signs = 0;
  for (const Real cell : cells)
    signs |= std::bit_cast<Bits>(cell) | (std::bit_cast<Bits>(cell) + exponent_one);
  return !std::signbit(std::bit_cast<Real>(signs));
}

/// Whether a cell is smaller in size than `least`, and not 0. Likewise on the bits, which are ordered as
/// sizes are.
bool has_any_below(std::span<const double> cells, double least) {
  std::int64_t signs = 0;
  for (const double cell : cells) {
    const auto size = std::bit_cast<std::int64_t>(std::abs(cell));
    signs |= (size - std::bit_cast<std::int64_t>(least)) & -size;
  }
  return signs < 0;
}

template <class Real>
class MatrixSource final : public BlockSource<Real> {
 public:
  MatrixSource(Matrix matrix, bool transpose, const CellRule& rule)
      : matrix_(std::move(matrix)),
        rule_(rule_for<Real>(matrix_.type, rule)),
        vectors_(transpose ? matrix_.columns : matrix_.rows),
        samples_(transpose ? matrix_.rows : matrix_.columns),
        turned_(transpose != matrix_.column_major) {
    check_dimensions(matrix_.name, vectors_, samples_);
    if (rule_.least > 0) hides_underflow_ = std::vector<std::atomic<bool>>(vectors_);
    if (turned_) copy_ = std::make_unique<TurnedCopy>(matrix_, vectors_, samples_);
  }

  [[nodiscard]] Index vector_count() const override { return vectors_; }
  [[nodiscard]] Index sample_count() const override { return samples_; }

  void read(Range vectors, std::span<Real> block) const override { read_part(vectors, {0, samples_}, block); }

  void read_part(Range vectors, Range samples, std::span<Real> block) const override {
    if (vectors.size() == 0 || samples.size() == 0) return;
    if (!turned_) return read_tiles({vectors, samples, false}, block);
    const std::scoped_lock lock(copy_mutex_);
    read_tiles(copy_->serves(vectors, samples) ? Tile{vectors, samples, false} : Tile{samples, vectors, true},
               block);
  }

 private:
  void read_tiles(const Tile& whole, std::span<Real> block) const {
    const bool turned = whole.turned;
    const Range vectors = turned ? whole.places : whole.lines;
    const Range samples = turned ? whole.lines : whole.places;
    const Index place_step = std::min(whole.places.size(), tile_cells / (turned ? least_turned_lines : 1));
    const Index line_step = tile_cells / place_step;
    const Index across = divide_up(whole.places.size(), place_step);
    std::vector<Workspace> workspaces(host_worker_count());

    const auto read_tile = [&](Index number, int worker) {
      const Tile tile{piece_of(whole.lines, line_step, number / across),
                      piece_of(whole.places, place_step, number % across), turned};
      const Index vector = (turned ? tile.places : tile.lines).begin - vectors.begin;
      const Index sample = (turned ? tile.lines : tile.places).begin - samples.begin;
      Real* corner = &block[vector * samples.size() + sample];
      if (read_directly(tile, corner)) return;
      Workspace& workspace = workspaces[worker];
      const Index cells = tile.lines.size() * tile.places.size();
      if constexpr (std::is_same_v<Real, double>) {
        if (!turned && rule_.meaning == Meaning::rank)
          return load(tile, workspace.bytes, std::span(corner, cells));
      }
      workspace.cells.resize(cells);
      load(tile, workspace.bytes, workspace.cells);
      copy_out(tile, workspace.cells, corner, samples.size());
      if (rule_.least > 0) check_underflows(tile, workspace.cells);
    };
    run_host_tasks("komet::read_matrix", divide_up(whole.lines.size(), line_step) * across, read_tile);
  }

  void read_bytes(const Tile& tile, std::span<std::byte> bytes) const {
    if (tile.turned != turned_) return copy_->read(tile.lines, tile.places, bytes);
    const Index size = matrix_.type.size;
    const Index line_bytes = (turned_ ? vectors_ : samples_) * size;
    matrix_.bytes->read_rows(matrix_.offset + tile.lines.begin * line_bytes + tile.places.begin * size,
                             line_bytes, tile.places.size() * size, bytes);
  }

  /// The usual case, which needs no conversion. False if the tile has to be taken cell by cell.
  bool read_directly(const Tile& tile, Real* corner) const {
    const CellType& type = matrix_.type;
    const bool native = type.floating && type.size == sizeof(Real) && !type.swapped;
    if (!native || tile.turned || rule_.meaning == Meaning::allele_count) return false;

    // Such a tile is whole vectors of the block or part of one, so its cells lie together there.
    const std::span<Real> cells(corner, tile.lines.size() * tile.places.size());
    read_bytes(tile, std::as_writable_bytes(cells));
    return rule_.meaning == Meaning::rank || are_finite_and_unsigned<Real>(cells);
  }

  void load(const Tile& tile, std::vector<std::byte>& bytes, std::span<double> cells) const {
    const CellType& type = matrix_.type;
    bytes.resize(cells.size() * type.size);
    read_bytes(tile, bytes);
    type.read(bytes, cells);
  }

  void copy_out(const Tile& tile, std::span<const double> cells, Real* corner, Index length) const {
    const CellRule rule = rule_;  // A copy cannot alias the block, so its tests leave the loop.
    const Index width = tile.places.size();
    const auto checked = [&](Index line, Index place) {
      const double cell = rule.normalize(cells[line * width + place]);
      if (!rule.admits(cell)) refuse(tile, tile.lines.begin + line, tile.places.begin + place, cell);
      return static_cast<Real>(cell);
    };

    if (tile.turned) {
      for (Index place = 0; place < width; ++place) {
        for (Index line = 0; line < tile.lines.size(); ++line)
          corner[place * length + line] = checked(line, place);
      }
    } else {
      for (Index line = 0; line < tile.lines.size(); ++line) {
        for (Index place = 0; place < width; ++place) corner[line * length + place] = checked(line, place);
      }
    }
  }

  /// Apart from `copy_out`, whose loop it would slow.
  void check_underflows(const Tile& tile, std::span<const double> cells) const {
    if (!has_any_below(cells, rule_.least)) return;
    for (Index cell = 0; cell < std::ssize(cells); ++cell) {
      if (!rule_.underflows(cells[cell])) continue;
      const Index line = tile.lines.begin + cell / tile.places.size();
      const Index place = tile.places.begin + cell % tile.places.size();
      if (!rule_.bears_underflow()) refuse(tile, line, place, cells[cell]);
      check_vector(tile.turned ? place : line);
    }
  }

  /// A tile may hold only a part of the vector, so this reads it for itself, as far as need be.
  void check_vector(Index vector) const {
    if (hides_underflow_[vector]) return;
    constexpr Index step = 64;
    std::vector<std::byte> bytes;
    double sum = 0;
    for (Index piece = 0; piece < divide_up(samples_, step) && !rule_.hides_underflow(sum); ++piece) {
      const Range own{vector, vector + 1};
      const Range samples = piece_of({0, samples_}, step, piece);
      std::vector<double> cells(samples.size());
      load(turned_ ? Tile{samples, own, true} : Tile{own, samples, false}, bytes, cells);
      for (const double cell : cells) sum += cell > 0 ? cell : 0;
    }
    if (!rule_.hides_underflow(sum)) {
      throw Error(
          fmt::format("{}: the values of vector {} (counted from 0) are too small for single precision; give "
                      "--precision double",
                      matrix_.name, vector));
    }
    hides_underflow_[vector] = true;
  }

  [[noreturn]] void refuse(const Tile& tile, Index line, Index place, double cell) const {
    if (tile.turned != turned_) std::swap(line, place);
    throw Error(fmt::format("{}: row {}, column {} (counted from 0): {} {}", matrix_.name,
                            matrix_.column_major ? place : line, matrix_.column_major ? line : place, cell,
                            rule_.objection(cell)));
  }

  Matrix matrix_;
  CellRule rule_;
  Index vectors_;
  Index samples_;
  bool turned_;  ///< As `Tile::turned`, of the matrix's own bytes.
  std::unique_ptr<TurnedCopy> copy_;
  mutable std::mutex copy_mutex_;
  mutable std::vector<std::atomic<bool>> hides_underflow_;  ///< For each vector, whether it is known to.
};

}  // namespace

template <class Real>
std::unique_ptr<BlockSource<Real>> read_matrix(Matrix matrix, bool transpose, const CellRule& rule) {
  return std::make_unique<MatrixSource<Real>>(std::move(matrix), transpose, rule);
}

template std::unique_ptr<BlockSource<float>> read_matrix(Matrix, bool, const CellRule&);
template std::unique_ptr<BlockSource<double>> read_matrix(Matrix, bool, const CellRule&);

}  // namespace komet::detail
