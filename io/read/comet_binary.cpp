#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/files/pieces.hpp>
#include <komet/io/detail/read/packed_calls.hpp>
#include <komet/io/read/comet_binary.hpp>

namespace komet {
namespace {

using detail::call_bits;
using detail::File;

void recode_dense(std::span<CallWord> words) {
  for (CallWord& word : words) {
    const CallWord code_10 = word >> 1 & ~word & call_bits;
    word ^= code_10 | code_10 << 1;
  }
}

void recode_duo(std::span<CallWord> words) {
  for (CallWord& word : words) word |= (word & call_bits) << 1;
}

detail::Recode recode_for(CometCoding coding) {
  if (coding == CometCoding::ccc_dense) return recode_dense;
  return coding == CometCoding::duo ? recode_duo : nullptr;
}

void check_sizes(Index vectors, Index samples) {
  if (vectors < 0 || samples < 1 || samples > max_samples) {
    throw UsageError(fmt::format("cannot read {} vectors of {} samples; a vector has 1 to {} samples",
                                 vectors, samples, max_samples));
  }
}

File open_holding(const std::filesystem::path& path, Index vectors, Index vector_bytes) {
  File file = File::open(path);
  if (file.size() / vector_bytes < vectors) {
    throw Error(fmt::format("{}: {} bytes are too few for {} vectors of {} bytes; check the sizes given",
                            file.name(), file.size(), vectors, vector_bytes));
  }
  return file;
}

template <class Real>
class CometValues final : public BlockSource<Real> {
 public:
  CometValues(const std::filesystem::path& path, Index vectors, Index samples)
      : vectors_(vectors), samples_(samples), file_(open_holding(path, vectors, vector_bytes())) {}

  [[nodiscard]] Index vector_count() const override { return vectors_; }
  [[nodiscard]] Index sample_count() const override { return samples_; }

  void read(Range vectors, std::span<Real> block) const override { read_part(vectors, {0, samples_}, block); }

  void read_part(Range vectors, Range samples, std::span<Real> block) const override {
    constexpr Index size = sizeof(Real);
    const Index length = samples.size();
    detail::run_in_pieces("komet::read_values", vectors, length * size, [&](Range piece, int) {
      const auto values = block.subspan((piece.begin - vectors.begin) * length, piece.size() * length);
      file_.read_rows(piece.begin * vector_bytes() + samples.begin * size, vector_bytes(), length * size,
                      std::as_writable_bytes(values));
    });
  }

 private:
  [[nodiscard]] Index vector_bytes() const { return samples_ * Index{sizeof(Real)}; }

  Index vectors_;
  Index samples_;
  File file_;
};

}  // namespace

std::unique_ptr<CallSource> open_comet_calls(const std::filesystem::path& path, Index vectors, Index samples,
                                             CometCoding coding) {
  check_sizes(vectors, samples);
  return detail::read_packed_calls(
      std::make_unique<File>(open_holding(path, vectors, detail::packed_size(samples))),
      {.vectors = vectors, .samples = samples, .recode = recode_for(coding)});
}

template <std::floating_point Real>
std::unique_ptr<BlockSource<Real>> open_comet_values(const std::filesystem::path& path, Index vectors,
                                                     Index samples) {
  check_sizes(vectors, samples);
  return std::make_unique<CometValues<Real>>(path, vectors, samples);
}

template std::unique_ptr<BlockSource<float>> open_comet_values(const std::filesystem::path&, Index, Index);
template std::unique_ptr<BlockSource<double>> open_comet_values(const std::filesystem::path&, Index, Index);

}  // namespace komet
