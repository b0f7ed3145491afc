#include <algorithm>

#include <komet/comm/detail/summaries.hpp>
#include <komet/core/detail/host_tasks.hpp>

namespace komet::detail {

void Summaries::keep() {
  if (kept_) return;
  is_kept_.resize(own_.size());
  kept_ = std::make_unique_for_overwrite<std::byte[]>(own_.size() * rule_.bytes);
}

void Summaries::give(Range vectors, const std::byte* block, std::byte* summaries) {
  if (!kept_) {
    make(vectors, block, summaries);
    return;
  }
  const auto flags = is_kept_.begin();
  const auto end = flags + (vectors.end - own_.begin);
  for (auto next = std::find(flags + (vectors.begin - own_.begin), end, false); next != end;) {
    const auto known = std::find(next, end, true);
    const Range lacking{own_.begin + (next - flags), own_.begin + (known - flags)};
    make(lacking, block + (lacking.begin - vectors.begin) * vector_bytes_,
         kept_.get() + (next - flags) * rule_.bytes);
    std::fill(next, known, true);
    next = std::find(known, end, false);
  }
  std::copy_n(kept_.get() + (vectors.begin - own_.begin) * rule_.bytes, vectors.size() * rule_.bytes,
              summaries);
}

void Summaries::make(Range vectors, const std::byte* block, std::byte* summaries) {
  const Index batch = std::clamp<Index>((Index{1} << 17) / vector_bytes_, 1, 256);
  run_host_tasks("komet::summarise", divide_up(vectors.size(), batch), [&](Index piece, int /*worker*/) {
    const Range some = piece_of({0, vectors.size()}, batch, piece);
    for (Index place = some.begin; place < some.end; ++place)
      rule_.make(vectors.begin + place, block + place * vector_bytes_, summaries + place * rule_.bytes);
  });
  made_ += vectors.size();
}

}  // namespace komet::detail
