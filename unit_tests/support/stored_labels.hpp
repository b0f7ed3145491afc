#pragma once

#include <string>

#include <komet/io/detail/store/encoding.hpp>

namespace komet::test {

/// The bytes of a store's file of these labels.
inline std::string label_file_of(const Labels& labels) {
  std::string bytes;
  for (const detail::EncodedList& list : detail::encode_labels(labels)) {
    detail::put_number(bytes, list.count);
    bytes += list.entries;
  }
  return bytes;
}

}  // namespace komet::test
