#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/read/label_file.hpp>
#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/matrix_source.hpp>
#include <komet/io/detail/read/npy.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// Only records of many fields, which are refused anyway, need a longer header.
constexpr Index max_header_bytes = Index{64} << 10;

/// IEEE 754 binary16.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double sign = (bits & 0x8000) != 0 ? -1 : 1;
    if (exponent == 0) return sign * std::ldexp(fraction, -24);
    if (exponent < 31) return sign * std::ldexp(fraction + 1024, exponent - 25);
    return fraction == 0 ? sign * std::numeric_limits<double>::infinity()
                         : std::numeric_limits<double>::quiet_NaN();
  }
};

struct Header {
  std::string dictionary;
  Index end = 0;
};

Header read_header(const File& file) {
  std::string start(std::min(file.size(), max_header_bytes), '\0');
  file.read_at(0, std::as_writable_bytes(std::span(start)));
  if (start.size() < 12 || !start.starts_with("\x93NUMPY")) {
    throw Error(
        fmt::format("{}: not a .npy array; write it with numpy.save, and do not compress it", file.name()));
  }
  const auto byte = [&](Index place) -> Index { return static_cast<unsigned char>(start[place]); };
  const Index version = byte(6);
  if (version < 1 || version > 3) {
    throw Error(
        fmt::format("{}: .npy version {} is not known; write it with numpy.save", file.name(), version));
  }

  const Index begin = version == 1 ? 10 : 12;
  const Index length = byte(8) | byte(9) << 8 | (version == 1 ? 0 : byte(10) << 16 | byte(11) << 24);
  if (begin + length > std::ssize(start)) {
    throw Error(fmt::format("{}: a header of {} bytes is truncated or damaged; save the array again",
                            file.name(), length));
  }
  std::string dictionary = start.substr(begin, length);
  std::ranges::replace(dictionary, '"', '\'');
  std::erase(dictionary, ' ');
  return {std::move(dictionary), begin + length};
}

/// The text after `key` in the header's Python dictionary, up to the first of `stops`.
std::string_view find_entry(const File& file, const Header& header, std::string_view key,
                            std::string_view stops) {
  const std::string opening = fmt::format("'{}':", key);
  const std::size_t place = header.dictionary.find(opening);
  if (place == std::string::npos) {
    throw Error(fmt::format("{}: the header lacks '{}'; save the array again", file.name(), key));
  }
  const std::string_view rest = std::string_view(header.dictionary).substr(place + opening.size());
  return rest.substr(0, rest.find_first_of(stops));
}

CellType parse_type(const File& file, std::string_view description) {
  if (description.size() == 5) {
    if (const std::optional<CellType> type = numpy_type(description.substr(1, 3))) return *type;
  }
  throw Error(
      fmt::format("{}: the type {} is not a float of up to 64 bits, an integer or bool; save "
                  "array.astype('float64')",
                  file.name(), description.starts_with('\'') ? description.substr(0, 12) : "of records"));
}

std::array<Index, 2> parse_shape(const File& file, std::string_view shape) {
  if (shape.starts_with('(')) shape.remove_prefix(1);
  const std::size_t comma = std::min(shape.find(','), shape.size());
  std::string_view second = shape.substr(std::min(comma + 1, shape.size()));
  if (second.ends_with(',')) second.remove_suffix(1);

  const Index rows = parse_number<Index>(shape.substr(0, comma)).value_or(0);
  const Index columns = parse_number<Index>(second).value_or(0);
  if (rows < 1 || columns < 1) {
    throw Error(
        fmt::format("{}: the shape is ({}), and must be two-dimensional and not empty; reshape the array",
                    file.name(), shape.substr(0, 60)));
  }
  return {rows, columns};
}

}  // namespace

std::optional<CellType> numpy_type(std::string_view spelling) {
  constexpr std::array<std::pair<std::string_view, CellType>, 12> types{{
      {"f2", cell_type_of<Half>()},
      {"f4", cell_type_of<float>()},
      {"f8", cell_type_of<double>()},
      {"i1", cell_type_of<std::int8_t>()},
      {"i2", cell_type_of<std::int16_t>()},
      {"i4", cell_type_of<std::int32_t>()},
      {"i8", cell_type_of<std::int64_t>()},
      {"u1", cell_type_of<std::uint8_t>()},
      {"u2", cell_type_of<std::uint16_t>()},
      {"u4", cell_type_of<std::uint32_t>()},
      {"u8", cell_type_of<std::uint64_t>()},
      {"b1", cell_type_of<std::uint8_t>()},
  }};
  for (auto [code, type] : types) {
    if (spelling.size() > 3 || !spelling.ends_with(code)) continue;
    type.swapped = spelling.front() == (std::endian::native == std::endian::little ? '>' : '<');
    return type;
  }
  return std::nullopt;
}

NpyArray open_npy(const std::filesystem::path& path, bool may_be_complex) {
  auto file = std::make_unique<File>(File::open_input(path));
  const Header header = read_header(*file);
  std::string description(find_entry(*file, header, "descr", ",}"));
  const bool is_complex = may_be_complex && (description.ends_with("c8'") || description.ends_with("c16'"));
  if (is_complex) description = description.substr(0, 2) + (description.ends_with("c8'") ? "f4'" : "f8'");
  const CellType type = parse_type(*file, description);
  const Index cell_bytes = type.size * (is_complex ? 2 : 1);
  const auto [rows, columns] = parse_shape(*file, find_entry(*file, header, "shape", ")"));
  const bool column_major = find_entry(*file, header, "fortran_order", ",}") == "True";

  // Dividing cannot overflow, whatever the header claims.
  const Index available = file->size() - header.end;
  if (available / cell_bytes / columns < rows) {
    throw Error(
        fmt::format("{}: the header claims {} x {} cells of {} bytes, but only {} bytes follow it; the "
                    "file is truncated, so save it again",
                    file->name(), rows, columns, cell_bytes, available));
  }
  std::string name = file->name();
  return {{std::move(name), std::move(file), type, rows, columns, header.end, column_major}, is_complex};
}

template <class Real>
Input<Real> read_npy(const std::filesystem::path& path, const InputOptions& options, const CellRule& rule) {
  Input<Real> input;
  Matrix matrix = open_npy(path, false).matrix;
  matrix.spare_memory = options.memory;
  matrix.scratch_folder = options.scratch_folder;
  input.source = read_matrix<Real>(std::move(matrix), options.transpose, rule);
  if (path == "-") return input;

  std::filesystem::path of_vectors = row_labels_of(path);
  std::filesystem::path of_samples = column_labels_of(path);
  if (options.transpose) std::swap(of_vectors, of_samples);
  if (needs_labels(options)) {
    input.labels = read_label_file(of_vectors, input.source->vector_count(), input.notes).value_or(Labels());
    note_renumbering(input.labels, of_vectors, input.notes);
  }
  if (needs_sample_names(options)) {
    input.samples =
        read_label_file(of_samples, input.source->sample_count(), input.notes).value_or(Labels()).ids;
  }
  return input;
}

template Input<float> read_npy(const std::filesystem::path&, const InputOptions&, const CellRule&);
template Input<double> read_npy(const std::filesystem::path&, const InputOptions&, const CellRule&);

}  // namespace komet::detail
