#pragma once

#include <cstddef>
#include <map>

#include <komet/core/detail/views.hpp>
#include <komet/metrics/detail/kernels/planes.hpp>

namespace komet::detail {

/// A block's calls as one kernel has packed them. They are made on first use, and last as long as the block,
/// which must not change after that.
class KeptForms {
 public:
  /// All the forms together take this many times the memory of the calls, padded to the kernel's step.
  static constexpr Index most_copies = 2;

  static constexpr Index bytes_per_vector(Index words, Index step_words) {
    return step_words == 0 ? 0 : most_copies * round_up(words, step_words) * Index{sizeof(CallWord)};
  }

  explicit KeptForms(MatrixRef<const CallWord> calls) : calls_(calls) {}

  [[nodiscard]] MatrixRef<const CallWord> calls() const { return calls_; }
  [[nodiscard]] std::size_t size() const { return forms_.size(); }

  /// Whether a slice of `calls()` can be read from a form that is packed in groups of so many vectors and
  /// words.
  [[nodiscard]] bool can_serve(MatrixRef<const CallWord> slice, Index step_vectors, Index step_words) const {
    // Kokkos cannot launch the packing of much longer vectors in one piece.
    if (calls_.columns > Index{1} << 19) return false;
    const Index end = first_word(slice) + slice.columns;
    return first_vector(slice) % step_vectors == 0 && first_word(slice) % step_words == 0 &&
           (end % step_words == 0 || end == calls_.columns);
  }

  /// Where a slice of `calls()` lies.
  [[nodiscard]] Index first_vector(MatrixRef<const CallWord> slice) const {
    return (slice.data - calls_.data) / calls_.stride;
  }
  [[nodiscard]] Index first_word(MatrixRef<const CallWord> slice) const {
    return (slice.data - calls_.data) % calls_.stride;
  }

  /// The form of a plane, of `size` elements, which `pack(memory)` fills if it is new. Null if there are
  /// `most_forms` others already.
  template <class Element, class Pack>
  Element* find(Plane plane, std::size_t most_forms, Index size, const Pack& pack) {
    if (!forms_.contains(plane)) {
      if (forms_.size() == most_forms) return nullptr;
      const auto memory = allocate<std::byte>("komet::block::packed", size * Index{sizeof(Element)});
      pack(reinterpret_cast<Element*>(memory.data()));
      forms_.emplace(plane, memory);
    }
    return reinterpret_cast<Element*>(forms_.at(plane).data());
  }

 private:
  MatrixRef<const CallWord> calls_;
  std::map<Plane, DeviceArray<std::byte>> forms_;
};

}  // namespace komet::detail
