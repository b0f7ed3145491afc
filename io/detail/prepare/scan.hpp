#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/io/detail/files/pieces.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {

/// For a pass that has no budget of its own.
inline constexpr Index ample_memory = Index{16} << 20;

/// The part of a reader's `memory` that one pass over a source may hold. Little enough to stay in cache, yet
/// a few pieces for each thread.
inline Index batch_bytes(Index memory) {
  return std::min(memory / 4, std::max(ample_memory / 4, tasks_for_all_workers() * piece_bytes));
}

/// Reads `vectors` in order, and gives them to `visit(batch, elements)` on the calling thread, for as long as
/// that returns true.
template <VectorElement Element, class Visit>
void for_each_batch_while(const BlockSource<Element>& source, Range vectors, Index memory,
                          const Visit& visit) {
  const Index length = vector_length<Element>(source.sample_count());
  const Index step = vectors_within(batch_bytes(memory), length * Index{sizeof(Element)});
  std::vector<Element> elements;
  for (Index number = 0; number < divide_up(vectors.size(), step); ++number) {
    const Range batch = piece_of(vectors, step, number);
    elements.resize(batch.size() * length);
    source.read(batch, elements);
    if (!visit(batch, std::span(elements))) return;
  }
}

/// The same to the end.
template <VectorElement Element, class Visit>
void for_each_batch(const BlockSource<Element>& source, Range vectors, Index memory, const Visit& visit) {
  for_each_batch_while(source, vectors, memory, [&](Range batch, std::span<Element> elements) {
    visit(batch, elements);
    return true;
  });
}

/// Reads `vectors`, and gives each to `visit(vector, elements, worker)` on the host's threads.
template <VectorElement Element, class Visit>
void for_each_vector(const BlockSource<Element>& source, Range vectors, Index memory, const Visit& visit) {
  const Index length = vector_length<Element>(source.sample_count());
  for_each_batch(source, vectors, memory, [&](Range batch, std::span<const Element> elements) {
    run_in_pieces("komet::scan", batch, length * Index{sizeof(Element)}, [&](Range piece, int worker) {
      for (Index vector = piece.begin; vector < piece.end; ++vector) {
        visit(vector, elements.subspan((vector - batch.begin) * length, length), worker);
      }
    });
  });
}

}  // namespace komet::detail
