#pragma once

#include <algorithm>
#include <concepts>
#include <cstring>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include <komet/core/block_source.hpp>
#include <komet/io/detail/files/byte_source.hpp>
#include <komet/io/detail/read/cell_rule.hpp>

namespace komet::detail {

/// How one number is stored.
struct CellType {
  Index size = 0;
  bool floating = false;
  void (*decode)(const std::byte* bytes, std::span<double> cells) = nullptr;
  bool swapped = false;  ///< Its bytes are in the other order than this machine's.

  /// `bytes` holds as many numbers as `cells`, and is left in this machine's order.
  void read(std::span<std::byte> bytes, std::span<double> cells) const {
    for (auto cell = bytes.begin(); swapped && cell != bytes.end(); cell += size)
      std::reverse(cell, cell + size);
    decode(bytes.data(), cells);
  }
};

template <class Stored>
constexpr CellType cell_type_of() {
  return {sizeof(Stored), std::floating_point<Stored>, [](const std::byte* bytes, std::span<double> cells) {
            for (double& cell : cells) {
              Stored stored;
              std::memcpy(&stored, bytes, sizeof stored);
              bytes += sizeof stored;
              cell = static_cast<double>(stored);
            }
          }};
}

/// Floats stay as they are, and whole numbers cannot underflow.
template <class Real>
CellRule rule_for(const CellType& type, CellRule rule) {
  if (!type.floating || type.size <= Index{sizeof(Real)}) rule.least = 0;
  return rule;
}

/// A dense matrix of numbers that lies at `offset` in some bytes.
struct Matrix {
  std::string name;  ///< For messages.
  std::unique_ptr<ByteSource> bytes;
  CellType type;
  Index rows = 0;
  Index columns = 0;
  Index offset = 0;
  bool column_major = false;
  /// For a `TurnedCopy`: the bytes of it to hold, and where the rest goes.
  Index spare_memory = 0;
  std::filesystem::path scratch_folder{};
};

/// The rows as vectors or, with `transpose`, the columns. They are gathered a tile at a time, so that only
/// vectors that lie across the bytes and are read a few at a time need a copy. Reading a cell that `rule`
/// does not admit is an `Error`.
template <class Real>
std::unique_ptr<BlockSource<Real>> read_matrix(Matrix matrix, bool transpose, const CellRule& rule);

}  // namespace komet::detail
