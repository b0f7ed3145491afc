#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <utility>

#include <fmt/format.h>

#include <komet/core/detail/file_sync.hpp>
#include <komet/core/error.hpp>
#include <komet/lattice/detail/nersc.hpp>

namespace komet::detail::lattice {
namespace {

namespace fs = std::filesystem;

void check(const std::ios& file, const char* action, const fs::path& path) {
  if (file) return;
  throw Error(fmt::format("cannot {} {}: {}", action, path.native(),
                          file.eof() ? "it ends early" : std::strerror(errno)));
}

void make_durable(const fs::path& path) {
  if (const int code = sync_path(path))
    throw Error(fmt::format("cannot write {}: {}", path.native(), std::strerror(code)));
}

/// Every rank seeks in the file, which a pipe or a device does not allow.
void refuse_special_file(const char* action, const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw Error(fmt::format("cannot {} {}: it is not a regular file", action, path.native()));
  }
}

std::uint32_t checksum_of_all(Ranks& ranks, std::uint32_t own) {
  return static_cast<std::uint32_t>(ranks.reduced<Index>(own, Reduction::sum));
}

void verify_mean(const fs::path& path, const char* key, double claimed, double found) {
  // The format promises no more.
  constexpr double tolerance = 1e-6;
  if (std::abs(claimed - found) <= tolerance) return;
  throw Error(
      fmt::format("{}: the header's {} is {}, but the links give {:.10f}; the header or the order of "
                  "the links is wrong",
                  path.native(), key, claimed, found));
}

void write_in_place(const fs::path& path, const GaugeField& gauge, const NerscFormat& format) {
  const Domain& domain = gauge.domain();
  Ranks& ranks = domain.ranks();
  NerscHeader header{.extents = domain.extents(),
                     .format = format,
                     .plaquette = plaquette(gauge),
                     .link_trace = link_trace(gauge)};
  if (ranks.rank() == 0) check(std::ofstream(path), "create", path);
  const Index header_bytes = std::ssize(ranks.broadcast(text_of(header)));

  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  const Box& own = domain.own();
  std::vector<char> bytes(own.size[0] * header.site_bytes());
  for (Index row = 0; row < own.rows(); ++row) {
    const Coordinates start = own.row_start(row);
    header.checksum += format.encode(std::span(&gauge.link(start, 0), axes * own.size[0]), bytes);
    file.seekp(header_bytes + domain.whole().number_of(start) * header.site_bytes());
    check(file.write(bytes.data(), std::ssize(bytes)), "write", path);
  }
  header.checksum = checksum_of_all(ranks, header.checksum);
  if (ranks.rank() == 0) file.seekp(0) << text_of(header);
  file.close();
  check(file, "write", path);
  make_durable(path);
  ranks.barrier();
}

}  // namespace

NerscFile::NerscFile(fs::path path) : path_(std::move(path)) {
  refuse_special_file("read", path_);
  std::ifstream file(path_, std::ios::binary);
  check(file, "open", path_);
  header_ = read_nersc_header(file, path_.native());
  header_bytes_ = file.tellg();
  const Index found = static_cast<Index>(fs::file_size(path_)) - header_bytes_;
  const Index expected = Box{.size = header_.extents}.volume() * header_.site_bytes();
  if (found == expected) return;
  throw Error(
      fmt::format("{}: a {} lattice in this format takes {} bytes, but {} follow the header; the file "
                  "is incomplete, or its header is wrong",
                  path_.native(), name_of(header_.extents), expected, found));
}

GaugeField NerscFile::read(const Domain& domain) const {
  GaugeField gauge(domain);
  std::ifstream file(path_, std::ios::binary);
  std::vector<char> bytes(domain.extents()[0] * header_.site_bytes());
  std::uint32_t checksum = 0;
  for (Index row = 0; row < gauge.held().rows(); ++row) {
    const Coordinates start = gauge.held().row_start(row);
    file.seekg(header_bytes_ + domain.whole().number_of(domain.wrapped(start)) * header_.site_bytes());
    check(file.read(bytes.data(), std::ssize(bytes)), "read", path_);
    const std::uint32_t sum = header_.format.decode(bytes, gauge.row(row));
    if (domain.own().holds(start)) checksum += sum;
  }
  checksum = checksum_of_all(domain.ranks(), checksum);
  if (checksum != header_.checksum) {
    throw Error(fmt::format("{}: the header's CHECKSUM is {:08x}, but the links give {:08x}; {}",
                            path_.native(), header_.checksum, checksum,
                            header_.checksum == 0
                                ? "some programs leave it 0, so if you trust the file, put that in its header"
                                : "the file is damaged, so copy it again"));
  }
  verify_mean(path_, "PLAQUETTE", header_.plaquette, plaquette(gauge));
  verify_mean(path_, "LINK_TRACE", header_.link_trace, link_trace(gauge));
  return gauge;
}

void write_nersc(const fs::path& path, const GaugeField& gauge, const NerscFormat& format) {
  const fs::path partial = path.native() + ".partial";
  refuse_special_file("write", path);
  refuse_special_file("write", partial);
  Ranks& ranks = gauge.domain().ranks();
  try {
    ranks.together([&] {
      write_in_place(partial, gauge, format);
      std::ignore = NerscFile(partial).read(gauge.domain());
      if (ranks.rank() > 0) return;
      fs::rename(partial, path);
      make_durable(path.parent_path());
    });
  } catch (...) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
}

}  // namespace komet::detail::lattice
