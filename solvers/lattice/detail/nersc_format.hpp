#pragma once

// The text and the bytes of a NERSC gauge file.

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>

#include <komet/lattice/detail/domain.hpp>
#include <komet/lattice/detail/su3.hpp>

namespace komet::detail::lattice {

/// How a file stores a link.
struct NerscFormat {
  int rows = 3;
  int number_bytes = 8;
  bool big_endian = true;

  [[nodiscard]] Index link_bytes() const { return Index{2} * colours * rows * number_bytes; }

  // Each takes `link_bytes` for a link, and returns what they add to the checksum.
  std::uint32_t decode(std::span<const char> bytes, std::span<Link> links) const;
  std::uint32_t encode(std::span<const Link> links, std::span<char> bytes) const;
};

struct NerscHeader {
  Coordinates extents{};
  NerscFormat format;
  std::uint32_t checksum = 0;
  double plaquette = 0;
  double link_trace = 0;

  [[nodiscard]] Index site_bytes() const { return axes * format.link_bytes(); }
};

/// Leaves `file` at the first link. Throws an `Error` that calls the file `name`.
NerscHeader read_nersc_header(std::istream& file, const std::string& name);

/// Its length does not depend on the checksum.
std::string text_of(const NerscHeader& header);

}  // namespace komet::detail::lattice
