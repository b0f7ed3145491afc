#include <algorithm>
#include <cstring>
#include <vector>

#include <komet/io/detail/files/turned_copy.hpp>

namespace komet::detail {
namespace {

/// A shorter read costs more than converting its cells does.
constexpr Index wide_bytes = 512;
constexpr Index strip_bytes = 2 * wide_bytes;
constexpr Index panel_samples = 1024;

template <Index Size>
void turn(std::span<const std::byte> by_sample, Index vectors, std::span<std::byte> by_vector) {
  // So many samples stay in the first-level cache from one vector to the next.
  constexpr Index step = 16;
  const Index samples = std::ssize(by_sample) / Size / vectors;
  for (Index piece = 0; piece < divide_up(samples, step); ++piece) {
    const Range some = piece_of({0, samples}, step, piece);
    for (Index vector = 0; vector < vectors; ++vector) {
      for (Index sample = some.begin; sample < some.end; ++sample) {
        std::memcpy(&by_vector[(vector * samples + sample) * Size],
                    &by_sample[(sample * vectors + vector) * Size], Size);
      }
    }
  }
}

}  // namespace

TurnedCopy::TurnedCopy(const Matrix& matrix, Index vectors, Index samples)
    : matrix_(matrix),
      vectors_(vectors),
      samples_(samples),
      strip_vectors_(strip_bytes / matrix.type.size),
      store_(std::max<Index>(matrix.spare_memory, 0), matrix.scratch_folder) {}

bool TurnedCopy::serves(Range vectors, Range samples) {
  // All the vectors lie together, however few they are.
  if (vectors.size() == vectors_ || vectors.size() * matrix_.type.size >= wide_bytes) return false;
  const Range strips{vectors.begin / strip_vectors_, divide_up(vectors.end, strip_vectors_)};
  // A copy costs about two narrow reads a sample, and far less if the only strip can be read in one sweep.
  const Index copy_cost = std::max(vectors_ > strip_vectors_ ? 2 * samples_ : samples_ / 8, panel_samples);
  bool is_due = false;
  for (Index number = strips.begin; number < strips.end; ++number) {
    Strip& strip = strips_[number];
    strip.narrow_reads += samples.size();
    is_due = is_due || strip.narrow_reads > copy_cost;
  }
  for (Index number = strips.begin; number < strips.end && is_due; ++number) {
    if (strips_[number].offset >= 0) continue;
    const Index offset = stored_bytes_;
    copy(vectors_of(number));
    strips_[number].offset = offset;
  }
  return is_due;
}

void TurnedCopy::copy(Range vectors) {
  const Index size = matrix_.type.size;
  const auto turn_panel = size == 1 ? turn<1> : size == 2 ? turn<2> : size == 4 ? turn<4> : turn<8>;
  std::vector<std::byte> by_sample;
  std::vector<std::byte> by_vector;
  for (Index panel = 0; panel < divide_up(samples_, panel_samples); ++panel) {
    const Range samples = piece_of({0, samples_}, panel_samples, panel);
    by_sample.resize(samples.size() * vectors.size() * size);
    by_vector.resize(by_sample.size());
    matrix_.bytes->read_rows(matrix_.offset + (samples.begin * vectors_ + vectors.begin) * size,
                             vectors_ * size, vectors.size() * size, by_sample);
    turn_panel(by_sample, vectors.size(), by_vector);
    store_.append(by_vector);
    stored_bytes_ += std::ssize(by_vector);
  }
}

void TurnedCopy::read(Range vectors, Range samples, std::span<std::byte> bytes) const {
  const Index size = matrix_.type.size;
  for (Index vector = vectors.begin; vector < vectors.end; ++vector) {
    const Range strip = vectors_of(vector / strip_vectors_);
    const Index offset = strips_.at(vector / strip_vectors_).offset;
    for (Index sample = samples.begin; sample < samples.end;) {
      const Range panel = piece_of({0, samples_}, panel_samples, sample / panel_samples);
      const Index cell =
          panel.begin * strip.size() + (vector - strip.begin) * panel.size() + sample - panel.begin;
      const Index count = std::min(panel.end, samples.end) - sample;
      store_.read_at(offset + cell * size, bytes.first(count * size));
      bytes = bytes.subspan(count * size);
      sample += count;
    }
  }
}

}  // namespace komet::detail
