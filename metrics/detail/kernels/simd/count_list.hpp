#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <komet/core/index.hpp>

namespace komet::detail {

/// The head of the list of one row's non-zero counts, among one unit of its samples. The entries follow it in
/// memory. An entry has the capped count in its lowest byte, and its sample's place in its upper half.
struct CountList {
  /// The most that a count, and the sum of a group of counts, may be.
  static constexpr int cap = 0xFF;
  static constexpr Index group = 4;
  /// Room beyond an entry for each sample: for padding, and for the entries that had to leave their groups.
  static constexpr Index spare_entries = 40;
  static constexpr std::int16_t unlisted = -1;

  // A row's first list speaks for all its samples. These two fill a cache line that the main loop never
  // reads.
  std::int16_t large_counts;  ///< How many are above the cap; or `unlisted`, if lists cannot hold the row.
  std::array<std::int16_t, 31> large_samples;

  std::int32_t length;

  static constexpr Index bytes(Index samples) {
    return static_cast<Index>(sizeof(CountList) + (samples + spare_entries) * sizeof(std::int32_t));
  }
  static CountList& at(std::byte* unit) { return *reinterpret_cast<CountList*>(unit); }

  std::int32_t* entries() { return reinterpret_cast<std::int32_t*>(this + 1); }

  /// Pads `listed` entries to whole groups, and gives each that would take its group past the cap a group of
  /// its own. False if a list of `samples` has no room for that.
  bool form_groups(Index listed, Index samples) {
    std::int32_t* const all = entries();
    std::fill_n(all + listed, group, 0);
    Index end = round_up(listed, group);
    for (Index first = 0; first < listed; first += group) {
      std::int32_t sum = 0;
      for (Index member = first; member < first + group; ++member) sum += all[member] & cap;
      if (sum <= cap) continue;
      sum = 0;
      for (Index member = first; member < first + group; ++member) {
        const std::int32_t count = all[member] & cap;
        if (sum + count <= cap) {
          sum += count;
          continue;
        }
        if (end + group > samples + spare_entries) return false;
        std::fill_n(all + end, group, 0);
        std::swap(all[end], all[member]);
        end += group;
      }
    }
    length = static_cast<std::int32_t>(end);
    return true;
  }

  /// False if there are too many.
  bool note_large(const float* row, Range samples) {
    for (Index sample = samples.begin; sample < samples.end; ++sample) {
      if (row[sample] <= cap) continue;
      if (large_counts == std::ssize(large_samples)) return false;
      large_samples[large_counts++] = static_cast<std::int16_t>(sample);
    }
    return true;
  }
};

}  // namespace komet::detail
