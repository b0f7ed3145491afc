#pragma once

// What bounds know of a sorted block. It is made once, and stays with the block in the execution space.

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/metrics/detail/blocks/block_order.hpp>
#include <komet/metrics/detail/kernels/tile_shape.hpp>

namespace komet::detail {

/// What bounds need to know of any of some vectors. A default one stands for none.
template <class T>
concept Envelope =
    std::default_initializable<T> && requires(T envelope, const T other) { envelope.add(other); };

template <Envelope BlockEnvelope>
struct EnvelopeGroup {
  BlockEnvelope envelope{};
  int sets = 0;  ///< A bit for each set that it draws on.
  /// With a window, around the places that are known. It starts out backward, and so far from everything.
  LineStretch places{2 * line_end - 1, 1 - 2 * line_end};

  constexpr void add(const EnvelopeGroup& other) {
    envelope.add(other.envelope);
    sets |= other.sets;
    places = {lesser(places.first, other.places.first), greater(places.last, other.places.last)};
  }

  [[nodiscard]] constexpr bool is_within(Index window, const EnvelopeGroup& other) const {
    return places.first - other.places.last <= window && other.places.first - places.last <= window;
  }
};

/// Node n covers nodes 2 n and 2 n + 1. The last `leaves` nodes each cover consecutive vectors.
template <Envelope BlockEnvelope>
struct EnvelopeTree {
  const EnvelopeGroup<BlockEnvelope>* nodes;
  Index leaves;
  int leaf_shift;  ///< A leaf has 2 to this power of vectors.

  /// Covers the leaves that have any of these positions.
  [[nodiscard]] constexpr EnvelopeGroup<BlockEnvelope> of(Range positions) const {
    EnvelopeGroup<BlockEnvelope> group;
    Index begin = leaves + (positions.begin >> leaf_shift);
    Index end = leaves + ((positions.end - 1) >> leaf_shift) + 1;
    for (; begin < end; begin /= 2, end /= 2) {
      if (begin % 2 != 0) group.add(nodes[begin++]);
      if (end % 2 != 0) group.add(nodes[--end]);
    }
    return group;
  }
};

/// Empty unless the block is sorted.
template <Envelope BlockEnvelope>
class BlockEnvelopes {
 public:
  /// Only allocates. A leaf is a strip, except in the small blocks that go with tiles of less than a strip.
  BlockEnvelopes(bool is_sorted, Index vectors)
      : leaf_vectors_(std::bit_floor<std::uint64_t>(std::clamp<Index>(vectors / 8, 4, Reach::strip_columns))),
        leaves_(is_sorted ? divide_up(vectors, leaf_vectors_) : 0),
        nodes_(allocate<Group>("komet::block::envelopes", 2 * leaves_)) {}

  static Index bytes_per_vector(bool is_sorted) {
    return is_sorted ? divide_up(2 * sizeof(Group), Reach::strip_columns) : 0;
  }

  /// `envelope_at(position)` is called on the host's threads.
  template <class EnvelopeAt>
  void stage(const BlockOrder& order, const EnvelopeAt& envelope_at, Uploader& uploader) {
    if (leaves_ == 0) return;
    const std::span<Group> nodes = uploader.stage(nodes_.data(), 2 * leaves_);
    for_each_on_host("komet::block::envelopes", leaves_, [&](Index leaf) {
      const Range positions = piece_of({0, order.size()}, leaf_vectors_, leaf);
      Group group;
      for (Index position = positions.begin; position < positions.end; ++position) {
        Group own{envelope_at(position), order.in_second_set(position) ? 2 : 1};
        if (const Index place = order.place(position); is_point(place)) own.places = {place, place};
        group.add(own);
      }
      nodes[leaves_ + leaf] = group;
    });
    for (Index node = leaves_ - 1; node > 0; --node) {
      nodes[node] = nodes[2 * node];
      nodes[node].add(nodes[2 * node + 1]);
    }
  }

  [[nodiscard]] EnvelopeTree<BlockEnvelope> tree() const {
    return {nodes_.data(), leaves_, std::countr_zero<std::uint64_t>(leaf_vectors_)};
  }

 private:
  using Group = EnvelopeGroup<BlockEnvelope>;

  Index leaf_vectors_;
  Index leaves_;
  DeviceArray<Group> nodes_;
};

}  // namespace komet::detail
