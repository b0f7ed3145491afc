#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

#include <komet/core/index.hpp>

namespace komet::detail {

/// What precedes the little-endian cells of a .npy array, whose `type` is one such as `f8`. It is version 1:
/// ten bytes, then a dictionary that is padded so that the cells start at a multiple of 64.
inline std::string npy_header(std::string_view type, Index rows, Index columns, bool column_major = false) {
  constexpr char dictionary_bytes = 118;
  const std::string dictionary = fmt::format("{{'descr': '<{}', 'fortran_order': {}, 'shape': ({}, {}), }}",
                                             type, column_major ? "True" : "False", rows, columns);
  return "\x93NUMPY" + std::string{1, 0, dictionary_bytes, 0} +
         fmt::format("{:{}}\n", dictionary, dictionary_bytes - 1);
}

}  // namespace komet::detail
