#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/read/hdf5_file.hpp>
#include <komet/io/detail/read/hdf5_lzf.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// Deflate cannot pack more than 1,032 bytes into one.
constexpr Index most_hdf5_compression = 1100;

std::mutex& hdf5_mutex() {
  static std::mutex mutex;
  return mutex;
}

/// The innermost cause of the library's last failure.
std::string hdf5_cause() {
  std::string cause;
  const auto take = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take, &cause);
  return cause.substr(0, std::min<std::size_t>(cause.find('\n'), 120));
}

/// `met_link` is set once a link to another file has been refused.
Hdf5Handle local_links_only(bool& met_link) {
  Hdf5Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  const auto refuse_link = [](const char*, const char*, const char*, const char*, unsigned*, hid_t,
                              void* met) -> herr_t {
    *static_cast<bool*>(met) = true;
    return -1;
  };
  if (H5Pset_elink_cb(*access, refuse_link, &met_link) < 0) throw Error("HDF5 cannot start: " + hdf5_cause());
  return access;
}

/// For what is often given in place of an HDF5 file.
std::string_view way_to_hdf5(std::string_view start) {
  start = without_byte_order_mark(start);
  if (start.starts_with("\x1F\x8B"))
    return "it is gzipped, and HDF5 cannot be read so; unpack it with gunzip";
  if (start.starts_with('{'))
    return "it is JSON, as BIOM 1 is; run: biom convert -i OLD.biom -o NEW.biom --to-hdf5";
  if (start.starts_with('#')) return "it is text; if it is a table, give --format tsv";
  return {};
}

}  // namespace

Hdf5File::Silence::Silence() {
  H5Eget_auto2(H5E_DEFAULT, &printer_, &argument_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  // After a damaged file, it would also complain as it shuts down.
  [[maybe_unused]] static const int once = std::atexit([] { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); });
}

Hdf5File::Silence::~Silence() { H5Eset_auto2(H5E_DEFAULT, printer_, argument_); }

template <class Result>
Result Hdf5File::checked(Result result, const std::string& path) const {
  if (result >= 0) return result;
  if (met_link_) refuse(path, "is a link to another file, which Komet does not follow");
  refuse(path, fmt::format("cannot be read ({}), so the file is cut or damaged", hdf5_cause()));
}

/// Reads whole chunks into a band of rows, since HDF5 would unpack a chunk anew for each read of a part.
class Hdf5File::Numbers final : public ByteSource {
 public:
  Numbers(const Hdf5File& file, std::string path, Array array, bool as_floats)
      : file_(file),
        path_(std::move(path)),
        array_(std::move(array)),
        type_(as_floats ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE),
        row_cells_(array_.shape.size() > 1 ? array_.shape[1] : 1),
        row_bytes_(row_cells_ * (as_floats ? 4 : 8)) {}

  void read_at(Index offset, std::span<std::byte> bytes) const override {
    while (!bytes.empty()) {
      if (offset < band_start_ || offset >= band_start_ + std::ssize(band_)) read_band(offset / row_bytes_);
      const Index count = std::min(std::ssize(bytes), band_start_ + std::ssize(band_) - offset);
      std::memcpy(bytes.data(), &band_[offset - band_start_], count);
      offset += count;
      bytes = bytes.subspan(count);
    }
  }

 private:
  void read_band(Index first) const {
    constexpr Index least_bytes = Index{1} << 20;
    constexpr Index most_bytes = Index{64} << 20;
    const Index rows = std::min({round_up(divide_up(least_bytes, row_bytes_), array_.chunk_rows),
                                 divide_up(most_bytes, row_bytes_), array_.shape[0] - first});
    const std::array<hsize_t, 2> corner{static_cast<hsize_t>(first), 0};
    const std::array<hsize_t, 2> size{static_cast<hsize_t>(rows), static_cast<hsize_t>(row_cells_)};
    const Hdf5Handle in_file(file_.checked(H5Dget_space(*array_.data), path_));
    const Hdf5Handle in_memory(H5Screate_simple(static_cast<int>(array_.shape.size()), size.data(), nullptr));
    file_.checked(H5Sselect_hyperslab(*in_file, H5S_SELECT_SET, corner.data(), nullptr, size.data(), nullptr),
                  path_);
    band_start_ = first * row_bytes_;
    band_.resize(rows * row_bytes_);
    file_.checked(H5Dread(*array_.data, type_, *in_memory, *in_file, H5P_DEFAULT, band_.data()), path_);
  }

  const Hdf5File& file_;
  std::string path_;
  Array array_;
  hid_t type_;
  Index row_cells_;
  Index row_bytes_;
  mutable std::vector<std::byte> band_;
  mutable Index band_start_ = 0;
};

Hdf5File::Hdf5File(const std::filesystem::path& path)
    : file_(File::open_input(path)),
      lock_(hdf5_mutex()),
      local_links_(local_links_only(met_link_)),
      root_(open_file(path)),
      heap_(file_, *root_) {
  register_lzf_filter();
}

Hdf5Handle Hdf5File::open_file(const std::filesystem::path& path) const {
  std::string start(std::min<Index>(file_.size(), 8), '\0');
  file_.read_at(0, std::as_writable_bytes(std::span(start)));
  if (const std::string_view way = way_to_hdf5(start); !way.empty())
    throw Error(fmt::format("{}: {}", name(), way));
  Hdf5Handle root(H5Fopen(path == "-" ? "/dev/stdin" : path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  if (*root >= 0) return root;
  const std::string cause = hdf5_cause();
  if (cause.find(" lock") != std::string::npos) {
    throw Error(
        fmt::format("{}: HDF5 cannot lock it; close it in the program that is writing it, or if there is "
                    "none, set HDF5_USE_FILE_LOCKING=FALSE",
                    name()));
  }
  throw Error(fmt::format("{}: it is not HDF5, or is cut or damaged ({}); fetch or write the file again",
                          name(), cause));
}

void Hdf5File::refuse(const std::string& path, std::string_view fault) const {
  throw Error(fmt::format("{}: {} {}; fetch or write the file again", name(), excerpt(path), fault));
}

bool Hdf5File::has(const std::string& path) const {
  const std::size_t slash = path.rfind('/');
  if (slash != std::string::npos && !is_group(path.substr(0, slash))) return false;
  return !path.empty() && checked(H5Lexists(*root_, path.c_str(), *local_links_), path) > 0;
}

bool Hdf5File::is_group(const std::string& path) const {
  return has(path) && H5Iget_type(*open(path)) == H5I_GROUP;
}

Hdf5Handle Hdf5File::open(const std::string& path) const {
  if (path != "/" && !has(path)) refuse(path, "is missing");
  return Hdf5Handle(checked(H5Oopen(*root_, path.c_str(), *local_links_), path));
}

std::vector<std::string> Hdf5File::members(const std::string& group) const {
  std::vector<std::string> names;
  const auto take = [](hid_t, const char* member, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(member);
    return 0;
  };
  checked(H5Literate(*open(group), H5_INDEX_NAME, H5_ITER_INC, nullptr, take, &names), group);
  return names;
}

Hdf5File::Array Hdf5File::open_array(const std::string& path, int dimensions) const {
  Hdf5Handle data = open(path);
  if (H5Iget_type(*data) != H5I_DATASET) refuse(path, "is not an array");
  // Even the shape of a virtual array is looked up in its files.
  const Hdf5Handle layout(checked(H5Dget_create_plist(*data), path));
  if (H5Pget_layout(*layout) == H5D_VIRTUAL || H5Pget_external_count(*layout) != 0)
    refuse(path, "keeps its data in other files, which Komet does not read");
  const Hdf5Handle space(checked(H5Dget_space(*data), path));
  if (H5Sget_simple_extent_ndims(*space) != dimensions)
    refuse(path, dimensions == 1 ? "is not a list" : "is not two-dimensional");
  std::vector<hsize_t> sizes(dimensions);
  checked(H5Sget_simple_extent_dims(*space, sizes.data(), nullptr), path);
  Hdf5Handle type(checked(H5Dget_type(*data), path));
  Array array{std::move(data), std::move(type), {sizes.begin(), sizes.end()}};
  check_storage(path, array);
  return array;
}

/// HDF5 would give zeros for whatever was never written, however much that is.
void Hdf5File::check_storage(const std::string& path, Array& array) const {
  const auto expect_held = [&](bool is_held) {
    if (!is_held)
      refuse(path,
             fmt::format("claims {} cells, which the file does not hold", fmt::join(array.shape, " x ")));
  };
  const auto fits = [&](std::span<const Index> shape, Index bytes) {
    bytes /= std::max<Index>(1, static_cast<Index>(H5Tget_size(*array.type)));
    for (const Index size : shape) bytes = size > 0 ? bytes / size : 0;
    return bytes > 0;
  };
  expect_held(std::ranges::min(array.shape) >= 0);
  if (std::ranges::min(array.shape) == 0) return;
  const Hdf5Handle layout(checked(H5Dget_create_plist(*array.data), path));
  if (H5Pget_layout(*layout) != H5D_CHUNKED)
    return expect_held(
        fits(array.shape, std::min(file_.size(), static_cast<Index>(H5Dget_storage_size(*array.data)))));

  const int filters = checked(H5Pget_nfilters(*layout), path);
  for (int number = 0; number < filters; ++number) {
    const H5Z_filter_t filter =
        H5Pget_filter2(*layout, number, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    throw Error(
        fmt::format("{}: {} is compressed by HDF5's filter {}, which is not at hand; write it with gzip",
                    name(), excerpt(path), filter));
  }
  std::vector<hsize_t> sizes(array.shape.size());
  checked(H5Pget_chunk(*layout, static_cast<int>(sizes.size()), sizes.data()), path);
  const std::vector<Index> chunk(sizes.begin(), sizes.end());
  const Index most_bytes = file_.size() * (filters > 0 ? most_hdf5_compression : 1);
  expect_held(fits(array.shape, most_bytes) && fits(chunk, most_bytes));
  Index needed = 1;
  for (std::size_t axis = 0; axis < chunk.size(); ++axis) needed *= divide_up(array.shape[axis], chunk[axis]);
  hsize_t written = 0;
  const Hdf5Handle space(checked(H5Dget_space(*array.data), path));
  checked(H5Dget_num_chunks(*array.data, *space, &written), path);
  expect_held(std::cmp_equal(written, needed));
  array.chunk_rows = chunk[0];
}

std::vector<Index> Hdf5File::shape(const std::string& path, int dimensions) const {
  return open_array(path, dimensions).shape;
}

NumberList Hdf5File::numbers(const std::string& path, int dimensions) const {
  Array array = open_array(path, dimensions);
  // h5py writes bools as an enumeration.
  const H5T_class_t kind = H5Tget_class(*array.type);
  if (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM)
    refuse(path, "does not hold real numbers");
  const bool as_floats = kind == H5T_FLOAT && H5Tget_size(*array.type) <= sizeof(float);
  const Index count = array.shape[0] * (dimensions > 1 ? array.shape[1] : 1);
  return {std::make_unique<Numbers>(*this, path, std::move(array), as_floats),
          as_floats ? cell_type_of<float>() : cell_type_of<double>(), count};
}

std::vector<Index> Hdf5File::whole_numbers(const std::string& path) const {
  const Array array = open_array(path, 1);
  std::vector<Index> list(array.shape[0]);
  if (!list.empty())
    checked(H5Dread(*array.data, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, list.data()), path);
  return list;
}

/// `read(type, buffer)` fills it with the `count` strings, of fixed length or not, as that type.
template <class Read>
std::vector<std::string> Hdf5File::read_texts(const std::string& path, hid_t stored, Index count,
                                              const Read& read) const {
  std::vector<std::string> list;
  if (count == 0) return list;
  if (H5Tget_class(stored) != H5T_STRING) refuse(path, "does not hold text");
  const bool is_in_heap = H5Tis_variable_str(stored) > 0;
  const Hdf5Handle type(is_in_heap ? heap_.make_reference_type() : H5Tcopy(stored));
  const std::size_t length = H5Tget_size(*type);
  if (std::cmp_greater(length, file_.size())) refuse(path, "claims longer text than the file holds");
  std::string cells(count * length, '\0');
  checked(read(*type, cells.data()), path);
  list.reserve(count);
  for (Index number = 0; number < count; ++number) {
    const std::string_view cell = std::string_view(cells).substr(number * length, length);
    const std::optional<std::string_view> text = is_in_heap ? heap_.follow(cell) : cell;
    if (!text) refuse(path, "has a string that is damaged");
    list.emplace_back(text->substr(0, text->find('\0')));
  }
  return list;
}

std::vector<std::string> Hdf5File::texts(const std::string& path) const {
  const Array array = open_array(path, 1);
  return read_texts(path, *array.type, array.shape[0], [&](hid_t type, void* buffer) {
    return H5Dread(*array.data, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer);
  });
}

Hdf5Handle Hdf5File::open_attribute(const std::string& path, const std::string& key, Index count) const {
  const Hdf5Handle owner = open(path);
  if (checked(H5Aexists(*owner, key.c_str()), path) == 0) refuse(path, "lacks the attribute " + key);
  Hdf5Handle attribute(checked(H5Aopen(*owner, key.c_str(), H5P_DEFAULT), path));
  const Hdf5Handle space(checked(H5Aget_space(*attribute), path));
  if (H5Sget_simple_extent_npoints(*space) != count)
    refuse(path, "has an attribute " + key + " of the wrong size");
  return attribute;
}

std::string Hdf5File::text_attribute(const std::string& path, const std::string& key) const {
  const Hdf5Handle owner = open(path);
  if (checked(H5Aexists(*owner, key.c_str()), path) == 0) return {};
  const Hdf5Handle attribute = open_attribute(path, key, 1);
  const Hdf5Handle type(checked(H5Aget_type(*attribute), path));
  return read_texts(path, *type, 1,
                    [&](hid_t as, void* buffer) { return H5Aread(*attribute, as, buffer); })[0];
}

std::vector<Index> Hdf5File::shape_attribute(const std::string& path) const {
  std::vector<Index> sizes(2);
  const Hdf5Handle attribute = open_attribute(path, "shape", 2);
  checked(H5Aread(*attribute, H5T_NATIVE_INT64, sizes.data()), path);
  return sizes;
}

}  // namespace komet::detail
