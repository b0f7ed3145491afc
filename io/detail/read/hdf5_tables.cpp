// Where 10x, BIOM and AnnData keep a table and its names in an HDF5 file.

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/read/hdf5_file.hpp>
#include <komet/io/detail/read/hdf5_tables.hpp>
#include <komet/io/detail/read/sparse_labels.hpp>
#include <komet/io/detail/shell_word.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

struct Hdf5Table {
  std::string matrix;  ///< A group with `indptr`, `indices` and `data`, or a dense array.
  bool by_columns = false;
  std::vector<Index> shape;
  std::vector<std::string> row_names;
  std::vector<std::string> column_names;
  std::vector<bool> kept_rows{};
};

/// As ` --layer 'a' or --layer 'b'`, of the first few.
std::string hdf5_choices(std::string_view flag, const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : std::span(names).first(std::min<std::size_t>(names.size(), 12)))
    text += fmt::format("{} {} {}", text.empty() ? "" : " or", flag, shell_word(name));
  return text;
}

[[noreturn]] void refuse_hdf5_kind(const Hdf5File& file, std::string_view kind) {
  const std::string_view way =
      file.has("obs")           ? "it looks like AnnData's, so give --format h5ad"
      : file.has("observation") ? "it looks like BIOM, so give --format biom"
      : file.has("matrix/barcodes")
          ? "it looks like 10x's, so give --format h5"
          : "write the table as .h5ad or .mtx, or if the file is damaged, fetch it again";
  throw Error(fmt::format("{}: this HDF5 file is not laid out as {}; {}", file.name(), kind, way));
}

/// Since Cell Ranger 3, the table is the group `matrix`. Before, each genome had a group.
Hdf5Table find_tenx_table(const Hdf5File& file, const InputOptions& options, std::vector<InputNote>& notes) {
  const auto table_in = [&](const std::string& group, const std::string& ids) {
    return Hdf5Table{group, true, file.whole_numbers(group + "/shape"), file.texts(group + ids),
                     file.texts(group + "/barcodes")};
  };
  if (file.has("matrix/features")) {
    Hdf5Table table = table_in("matrix", "/features/id");
    const std::string path = "matrix/features/feature_type";
    const std::vector<std::string> types = file.texts(path);
    if (types.size() != table.row_names.size()) file.refuse(path, "is not as long as the features' IDs");
    table.kept_rows = rows_of_feature_type(types, file.name(), options, notes);
    return table;
  }

  std::vector<std::string> genomes = file.members("/");
  std::erase_if(genomes, [&](const std::string& genome) { return !file.has(genome + "/genes"); });
  if (genomes.empty()) refuse_hdf5_kind(file, "10x's feature-barcode matrix");
  if (std::ranges::count(genomes, options.feature_type) > 0) return table_in(options.feature_type, "/genes");
  if (genomes.size() > 1) {
    throw Error(fmt::format("{}: it has a table for each genome; give{}", file.name(),
                            hdf5_choices("--feature-type", genomes)));
  }
  Hdf5Table table = table_in(genomes[0], "/genes");
  table.kept_rows = rows_of_feature_type({}, file.name(), options, notes);
  return table;
}

/// BIOM holds its table both ways, so it never needs turning.
Hdf5Table find_biom_table(const Hdf5File& file, const InputOptions& options) {
  if (!file.has("observation")) refuse_hdf5_kind(file, "BIOM 2");
  return {options.transpose ? "sample/matrix" : "observation/matrix", options.transpose,
          file.shape_attribute("/"), file.texts("observation/ids"), file.texts("sample/ids")};
}

/// The index of a data frame: strings, strings with a mask, or categories. A missing name is empty.
std::vector<std::string> read_anndata_index(const Hdf5File& file, const std::string& frame) {
  if (file.has(frame) && !file.is_group(frame)) {
    throw Error(
        fmt::format("{}: it was written by an anndata before 0.7; read it with anndata.read_h5ad, and write "
                    "it again",
                    file.name()));
  }
  const std::string path = frame + "/" + file.text_attribute(frame, "_index");
  if (!file.is_group(path)) return file.texts(path);
  if (file.has(path + "/mask")) {
    std::vector<std::string> names = file.texts(path + "/values");
    const std::vector<Index> mask = file.whole_numbers(path + "/mask");
    if (mask.size() != names.size()) file.refuse(path, "has a mask of another length than its values");
    for (std::size_t place = 0; place < names.size(); ++place) {
      if (mask[place] != 0) names[place].clear();
    }
    return names;
  }
  const std::vector<std::string> categories =
      file.texts(path + (file.is_group(path + "/categories") ? "/categories/values" : "/categories"));
  const std::vector<Index> codes = file.whole_numbers(path + "/codes");
  std::vector<std::string> names;
  names.reserve(codes.size());
  for (const Index code : codes) {
    if (code >= std::ssize(categories)) file.refuse(path, "has a code beyond its categories");
    names.push_back(code < 0 ? "" : categories[code]);
  }
  return names;
}

/// A matrix goes by its path, or by its short name if no other has that.
std::string find_anndata_matrix(const Hdf5File& file, const std::string& layer) {
  std::vector<std::string> paths;
  std::vector<std::string> names;
  const auto offer = [&](const std::string& path, const std::string& name) {
    // anndata writes a matrix that is None as an empty array.
    if (!file.has(path) || file.text_attribute(path, "encoding-type") == "null") return;
    paths.push_back(path);
    names.push_back(name);
  };
  offer("X", "X");
  if (layer.empty() && !paths.empty()) return "X";
  offer("raw/X", "raw");
  for (const std::string& name : file.has("layers") ? file.members("layers") : std::vector<std::string>())
    offer("layers/" + name, name);

  if (std::ranges::count(paths, layer) > 0) return layer;
  const Index matches = std::ranges::count(names, layer);
  if (matches == 1) return paths[std::ranges::find(names, layer) - names.begin()];
  if (paths.empty())
    throw Error(fmt::format("{}: it holds no matrix; write it again with an X", file.name()));
  throw Error(fmt::format("{}: it has {} {}; give{}", file.name(), matches > 1 ? "more than one" : "no",
                          layer.empty() ? "X" : "layer " + excerpt(layer),
                          hdf5_choices("--layer", matches > 1 ? paths : names)));
}

Hdf5Table find_anndata_table(const Hdf5File& file, const InputOptions& options) {
  if (!file.has("obs")) refuse_hdf5_kind(file, "AnnData's");
  std::vector<std::string> rows = read_anndata_index(file, "obs");
  const std::string matrix = find_anndata_matrix(file, options.layer);
  std::vector<std::string> columns = read_anndata_index(file, matrix == "raw/X" ? "raw/var" : "var");
  if (!file.is_group(matrix))
    return {matrix, false, file.shape(matrix, 2), std::move(rows), std::move(columns)};
  const std::string encoding = file.text_attribute(matrix, "encoding-type");
  if (encoding != "csr_matrix" && encoding != "csc_matrix")
    file.refuse(matrix,
                fmt::format("has the encoding {}, and is not a dense, CSR or CSC matrix", excerpt(encoding)));
  return {matrix, encoding == "csc_matrix", file.shape_attribute(matrix), std::move(rows),
          std::move(columns)};
}

/// The cells of a dense array that are not 0, a row at a time. Such arrays of counts are mostly zeros too.
class DenseRows {
 public:
  DenseRows(NumberList cells, const SparseFrame& frame)
      : cells_(std::move(cells)),
        frame_(frame),
        bytes_(frame.columns * cells_.type.size),
        row_(frame.columns) {}

  bool next(std::vector<SparseEntry>& entries) {
    if (number_ == frame_.rows) return false;
    cells_.bytes->read_at(number_ * std::ssize(bytes_), bytes_);
    cells_.type.read(bytes_, row_);
    for (Index column = 0; column < frame_.columns; ++column) {
      if (row_[column] != 0) entries.push_back(frame_.entry(number_, column, row_[column]));
    }
    ++number_;
    return true;
  }

 private:
  NumberList cells_;
  const SparseFrame& frame_;
  std::vector<std::byte> bytes_;
  std::vector<double> row_;
  Index number_ = 0;
};

template <class Real>
std::unique_ptr<BlockSource<Real>> read_hdf5_cells(const Hdf5File& file, const Hdf5Table& table,
                                                   const InputOptions& options, CellRule rule) {
  const Index rows = std::ssize(table.row_names);
  const Index columns = std::ssize(table.column_names);
  if (table.shape.size() != 2) file.refuse(table.matrix, "is not two-dimensional");
  if (table.shape != std::vector{rows, columns}) {
    file.refuse(table.matrix,
                fmt::format("claims the shape {} x {}, but the file names {} rows and {} columns",
                            table.shape[0], table.shape[1], rows, columns));
  }
  if (file.is_group(table.matrix)) {
    return read_sparse<Real>({file.name(), rows, columns, table.by_columns,
                              file.numbers(table.matrix + "/indptr"), file.numbers(table.matrix + "/indices"),
                              file.numbers(table.matrix + "/data"), options.memory, options.scratch_folder},
                             options.transpose, rule, table.kept_rows);
  }
  const SparseFrame frame{file.name(),       rows,           columns,
                          options.transpose, options.memory, options.scratch_folder};
  NumberList cells = file.numbers(table.matrix, 2);
  rule = rule_for<Real>(cells.type, rule);
  DenseRows dense(std::move(cells), frame);
  return read_entries<Real>(frame, std::bind_front(&DenseRows::next, &dense), !options.transpose, rule);
}

}  // namespace

template <class Real>
Input<Real> read_hdf5(const std::filesystem::path& path, Format format, const InputOptions& options,
                      const CellRule& rule) {
  const Hdf5File file(path);
  Input<Real> input;
  Hdf5Table table = format == Format::h5     ? find_tenx_table(file, options, input.notes)
                    : format == Format::biom ? find_biom_table(file, options)
                                             : find_anndata_table(file, options);
  input.source = read_hdf5_cells<Real>(file, table, options, rule);
  file.check_unchanged();
  Labels rows;
  Labels columns;
  rows.ids = std::move(table.row_names);
  columns.ids = std::move(table.column_names);
  label_sparse(input, std::move(rows), std::move(columns), table.kept_rows, options);
  return input;
}

template Input<float> read_hdf5(const std::filesystem::path&, Format, const InputOptions&, const CellRule&);
template Input<double> read_hdf5(const std::filesystem::path&, Format, const InputOptions&, const CellRule&);

}  // namespace komet::detail
