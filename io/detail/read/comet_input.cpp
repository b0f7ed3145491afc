#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/limits.hpp>
#include <komet/io/detail/read/comet_input.hpp>
#include <komet/io/detail/read/matrix_source.hpp>

namespace komet::detail {
namespace {

/// The size is the only sign of a wrong dimension or precision. `cell_bits` is 2, 32 or 64.
File open_exactly(const std::filesystem::path& path, const InputOptions& options, Index cell_bits) {
  if (options.vectors.value_or(0) < 1 || options.samples.value_or(0) < 1) {
    throw UsageError(
        fmt::format("{}: CoMet's binary input has no header; give --vectors and --samples (its --num_vector "
                    "and --num_field)",
                    path.native()));
  }
  File file = File::open(path);
  check_dimensions(file.name(), *options.vectors, *options.samples);
  const Index vector_bytes = divide_up(*options.samples * cell_bits, 8);
  if (file.size() % vector_bytes != 0 || file.size() / vector_bytes != *options.vectors) {
    throw Error(
        fmt::format("{}: its {} bytes are not {} vectors of {} bytes; check --vectors and --samples{}",
                    file.name(), file.size(), *options.vectors, vector_bytes,
                    cell_bits == 2 ? "" : ", and that --precision is that of the file"));
  }
  return file;
}

}  // namespace

Input<CallWord> read_comet(const std::filesystem::path& path, const InputOptions& options,
                           CometCoding coding) {
  open_exactly(path, options, 2);
  return {open_comet_calls(path, *options.vectors, *options.samples, coding), {}, {}};
}

template <class Real>
Input<Real> read_comet_values(const std::filesystem::path& path, const InputOptions& options,
                              const CellRule& rule) {
  auto file = std::make_unique<File>(open_exactly(path, options, 8 * sizeof(Real)));
  Matrix matrix{path, std::move(file), cell_type_of<Real>(), *options.vectors, *options.samples};
  return {read_matrix<Real>(std::move(matrix), false, rule), {}, {}};
}

template Input<float> read_comet_values(const std::filesystem::path&, const InputOptions&, const CellRule&);
template Input<double> read_comet_values(const std::filesystem::path&, const InputOptions&, const CellRule&);

}  // namespace komet::detail
