#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include <komet/core/record.hpp>

namespace komet::detail {

/// CoMet's result files: no header, and for each record a 32-bit word for each vector and then a float.
struct CometRecords {
  /// A record in the order of its words, which CoMet leaves open.
  struct Entry {
    std::array<Index, 3> vectors{};
    std::array<int, 3> alleles{};
    float value = 0;
  };

  int way = 2;
  bool has_alleles = false;

  [[nodiscard]] Index words() const { return way + 1; }

  void append(const Record& record, std::vector<std::uint32_t>& out) const {
    const auto add = [&](Index vector, int allele) {
      out.push_back(static_cast<std::uint32_t>(has_alleles ? 2 * vector + allele : vector));
    };
    add(record.i, record.allele_i);
    add(record.j, record.allele_j);
    if (way == 3) add(record.k, record.allele_k);
    out.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(record.value)));
  }

  [[nodiscard]] Entry decode(std::span<const std::uint32_t> record) const {
    Entry entry{.value = std::bit_cast<float>(record[way])};
    for (int place = 0; place < way; ++place) {
      entry.vectors[place] = has_alleles ? record[place] / 2 : record[place];
      entry.alleles[place] = has_alleles ? static_cast<int>(record[place] % 2) : 0;
    }
    return entry;
  }
};

}  // namespace komet::detail
