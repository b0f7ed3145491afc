#pragma once

// The entries of a sparse table, packed into a few bytes each, and put in order.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <vector>

#include <komet/io/detail/files/byte_store.hpp>

namespace komet::detail {

/// The limits on vectors and samples fit 32 bits.
struct SparseEntry {
  std::uint32_t vector = 0;
  std::uint32_t sample = 0;
  double value = 0;
};

/// Each entry is its distance from the last, and then its value in the narrowest type that holds it exactly.
/// So a count takes two or three bytes, and a float five or six.
class EntryPacker {
 public:
  /// Of a value and two distances.
  static constexpr Index most_bytes = 18;

  /// `out` has room for `most_bytes`, and is moved past what is written. A reader must likewise take the
  /// vector or not.
  void pack_sample(const SparseEntry& entry, std::byte*& out);
  void pack(const SparseEntry& entry, std::byte*& out);

  const SparseEntry& unpack_sample(const std::byte*& in) {
    const std::uint64_t lead = take_number(in);
    last_.sample += static_cast<std::uint32_t>(lead >> 2);
    const std::uint64_t width = lead & 3;
    last_.value = width == as_byte    ? take<std::uint8_t>(in)
                  : width == as_float ? take<float>(in)
                                      : take<double>(in);
    return last_;
  }

  const SparseEntry& unpack(const std::byte*& in) {
    last_.vector += static_cast<std::uint32_t>(take_number(in));
    return unpack_sample(in);
  }

 private:
  static constexpr std::uint64_t as_byte = 0;
  static constexpr std::uint64_t as_float = 1;
  static constexpr std::uint64_t as_double = 2;

  template <class Stored>
  static double take(const std::byte*& in) {
    Stored stored;
    std::memcpy(&stored, in, sizeof stored);
    in += sizeof stored;
    return stored;
  }

  /// Seven bits a byte, lowest first. The eighth says that more follow.
  static std::uint64_t take_number(const std::byte*& in) {
    std::uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      const auto bits = std::to_integer<std::uint64_t>(*in++);
      number |= (bits & 127) << shift;
      if (bits < 128) return number;
    }
  }

  SparseEntry last_;
};

/// Takes entries in any order, and gives them back by vector, each vector's in the order in which they came.
/// It holds `memory` or 100 MB, whichever is less, and the rest waits in a temporary file in `folder`.
class EntrySorter {
 public:
  EntrySorter(Index memory, std::filesystem::path folder);

  void add(const SparseEntry& entry) {
    pending_.push_back(entry);
    if (std::ssize(pending_) == run_entries_) end_run();
  }

  /// Appends the vector's entries. Once all are added, ask for each vector in turn.
  void take(Index vector, std::vector<SparseEntry>& entries);

 private:
  /// Entries that were sorted together.
  struct Run {
    Range unread;  ///< In the store.
    std::vector<std::byte> buffer{};
    Index used = 0;
    EntryPacker packer{};
    SparseEntry next{};
  };

  void end_run();
  void advance(Run& run) const;

  Index run_entries_;
  std::vector<SparseEntry> pending_;
  std::vector<SparseEntry> spare_;
  std::vector<Run> runs_;
  ByteStore store_;
};

}  // namespace komet::detail
