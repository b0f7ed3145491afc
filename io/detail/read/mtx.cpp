#include <algorithm>
#include <functional>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_ending.hpp>
#include <komet/io/detail/limits.hpp>
#include <komet/io/detail/read/label_file.hpp>
#include <komet/io/detail/read/matrix_market_lines.hpp>
#include <komet/io/detail/read/mtx.hpp>
#include <komet/io/detail/read/sparse_labels.hpp>
#include <komet/io/detail/read/sparse_source.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// What comes before `.mtx` or `.mtx.gz`, or nothing for any other name.
std::optional<std::string> mtx_stem(std::filesystem::path name) {
  if (to_lower(name.extension().native()) == ".gz") name.replace_extension();
  if (to_lower(name.extension().native()) != ".mtx") return std::nullopt;
  return name.replace_extension().native();
}

/// The plain file, or else the gzipped one.
std::filesystem::path plain_or_gzipped(const std::string& name) {
  std::error_code absent;
  if (std::filesystem::exists(name, absent)) return name;
  return std::filesystem::exists(name + ".gz", absent) ? name + ".gz" : "";
}

std::filesystem::path matrix_in(const std::filesystem::path& folder) {
  if (auto usual = plain_or_gzipped(folder / "matrix.mtx"); !usual.empty()) return usual;
  std::vector<std::filesystem::path> found;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    if (mtx_stem(entry.path())) found.push_back(entry.path());
  }
  return found.size() == 1 ? found[0] : "";
}

struct TenxNames {
  Labels labels;
  std::vector<std::string> types;  ///< One for each name, or none.
};

/// R's `write.table` puts quotes around each cell.
std::string tenx_cell(std::string_view line, int number) {
  for (; number > 0; --number) line.remove_prefix(std::min(line.find('\t'), line.size() - 1) + 1);
  const std::string_view cell = trim(line.substr(0, line.find('\t')));
  const bool is_quoted = cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"');
  return std::string(is_quoted ? cell.substr(1, cell.size() - 2) : cell);
}

/// A line has an ID. One of features may go on with a symbol and a type.
TenxNames read_tenx_names(const std::filesystem::path& path, Index count, bool of_rows,
                          std::vector<InputNote>& notes) {
  LineReader lines(File::open(path));
  TenxNames names;
  std::vector<std::string>& ids = names.labels.ids;
  while (const auto line = lines.next()) {
    if (trim(*line).empty()) continue;
    if (of_rows && std::ranges::count(trim(*line), '\t') >= 2) names.types.push_back(tenx_cell(*line, 2));
    ids.push_back(tenx_cell(*line, 0));
    const bool is_unended = lacks_ending(*line, lines);
    const std::vector<std::string>& types = names.types;
    if (!types.empty() &&
        (types.size() != ids.size() || (is_unended && types.size() > 1 && types.back() != types.end()[-2]))) {
      throw Error(
          fmt::format("{}: line {} is cut short, or has other columns than the lines above; copy the file "
                      "again, or end that line",
                      lines.name(), lines.line_number()));
    }
    add_note(notes, of_rows ? "unended_features" : "unended_barcodes", Index{is_unended}, "line",
             fmt::format("at the end of {} has no line ending: check that the file was not cut short",
                         lines.name()));
  }
  if (std::ssize(ids) != count) {
    throw Error(fmt::format(
        "{}: it has {} lines, but the matrix beside it claims {} {}; each needs one line, under no "
        "header, so correct the files or copy them again",
        lines.name(), ids.size(), count, of_rows ? "rows" : "columns"));
  }
  return names;
}

/// Empty rows and columns take no room in the file, so only labels or entries can bear the size line out.
void check_claimed_lines(const MatrixMarketLines& lines, bool of_rows,
                         const std::filesystem::path& label_file) {
  constexpr Index always_believed = Index{1} << 16;
  constexpr Index most_for_each_entry = 100;
  const Index count = of_rows ? lines.rows() : lines.columns();
  if (!lines.has_places() || (count - always_believed) / most_for_each_entry <= lines.entry_count()) return;
  lines.refuse(fmt::format(
      "it claims {} {} for only {} entries; correct that line, or if it is right, label them in {}", count,
      of_rows ? "rows" : "columns", lines.entry_count(), label_file.native()));
}

/// From 10x's file, or else from a label file, if there is either.
TenxNames read_mtx_names(const MtxFiles& files, const MatrixMarketLines& lines, bool of_rows,
                         std::vector<InputNote>& notes) {
  const Index count = of_rows ? lines.rows() : lines.columns();
  if (const auto& path = of_rows ? files.features : files.barcodes; !path.empty())
    return read_tenx_names(path, count, of_rows, notes);
  const std::filesystem::path path = of_rows ? row_labels_of(files.matrix) : column_labels_of(files.matrix);
  std::optional<Labels> labels = files.matrix == "-" ? std::nullopt : read_label_file(path, count, notes);
  if (!labels) check_claimed_lines(lines, of_rows, path);
  return {std::move(labels).value_or(Labels()), {}};
}

/// The entries that a file gives or implies, some at a time.
class MtxEntries {
 public:
  MtxEntries(MatrixMarketLines& lines, const SparseFrame& frame)
      : lines_(lines), frame_(frame), row_(lines.first_stored_row(0)), reads_ahead_(lines.has_places()) {}

  bool next(std::vector<SparseEntry>& entries) {
    if (reads_ahead_ && next_part_ == std::ssize(ahead_)) {
      ahead_ = lines_.next_entries();
      next_part_ = 0;
      reads_ahead_ = !ahead_.empty();
    }
    if (reads_ahead_) {
      for (const MarketEntry& entry : ahead_[next_part_++]) take(entry, entries);
      return true;
    }
    // Only the last column of an array can be empty.
    if (lines_.has_places() ? taken_ == lines_.entry_count()
                            : column_ == lines_.columns() || row_ == lines_.rows()) {
      lines_.expect_end();
      return false;
    }
    take(lines_.has_places() ? lines_.next_entry() : next_cell(), entries);
    return true;
  }

 private:
  void take(const MarketEntry& entry, std::vector<SparseEntry>& entries) {
    const auto& [row, column, value] = entry;
    ++taken_;
    if (value.real() == 0) return;
    entries.push_back(frame_.entry(row, column, value.real()));
    if (lines_.symmetry() != Symmetry::general && row != column)
      entries.push_back(frame_.entry(column, row, lines_.mirrored(value).real()));
  }

  MarketEntry next_cell() {
    const MarketEntry entry{row_, column_, lines_.next_value()};
    if (++row_ == lines_.rows()) row_ = lines_.first_stored_row(++column_);
    return entry;
  }

  MatrixMarketLines& lines_;
  const SparseFrame& frame_;
  Index taken_ = 0;
  Index row_;  ///< Of an array's next cell.
  Index column_ = 0;
  bool reads_ahead_;
  std::vector<std::vector<MarketEntry>> ahead_;
  Index next_part_ = 0;
};

}  // namespace

MtxFiles find_mtx_files(const std::filesystem::path& path) {
  std::error_code absent;
  MtxFiles files{std::filesystem::is_directory(path, absent) ? matrix_in(path) : path};
  const std::optional<std::string> stem = mtx_stem(files.matrix);
  if (!stem) return files;

  // GEO puts the sample's name before each of 10x's names.
  constexpr std::string_view usual = "matrix";
  std::vector<std::string> prefixes{*stem + "_", *stem + "."};
  if (stem->ends_with(usual)) prefixes.push_back(stem->substr(0, stem->size() - usual.size()));
  for (const std::string& prefix : prefixes) {
    if (files.features.empty()) files.features = plain_or_gzipped(prefix + "features.tsv");
    if (files.features.empty()) files.features = plain_or_gzipped(prefix + "genes.tsv");
    if (files.barcodes.empty()) files.barcodes = plain_or_gzipped(prefix + "barcodes.tsv");
  }
  return files;
}

template <class Real>
Input<Real> read_mtx(const std::filesystem::path& path, const InputOptions& options, const CellRule& rule) {
  const MtxFiles files = find_mtx_files(path);
  if (files.matrix.empty()) {
    throw Error(fmt::format(
        "{}: this folder has no matrix.mtx, and no other single .mtx; name the file itself", path.native()));
  }
  LineReader text(File::open_input(files.matrix));
  // A last value that is cut short would pass for another.
  text.require_last_ending();
  MatrixMarketLines lines(std::move(text));
  if (lines.is_complex()) lines.refuse("the matrix is complex; write its real parts or its sizes");
  if (lines.symmetry() != Symmetry::general && lines.rows() != lines.columns())
    lines.refuse("only a square matrix can be symmetric; correct this line or the banner");
  SparseFrame frame{lines.name(),      lines.rows(),   lines.columns(),
                    options.transpose, options.memory, options.scratch_folder};
  check_dimensions(frame.name, frame.vectors(), frame.samples());

  Input<Real> input;
  TenxNames rows = read_mtx_names(files, lines, true, input.notes);
  TenxNames columns = read_mtx_names(files, lines, false, input.notes);
  frame.kept_rows = rows_of_feature_type(rows.types, frame.name, options, input.notes);
  label_sparse(input, std::move(rows.labels), std::move(columns.labels), frame.kept_rows, options);
  MtxEntries entries(lines, frame);
  input.source = read_entries<Real>(frame, std::bind_front(&MtxEntries::next, &entries), false, rule);
  return input;
}

template Input<float> read_mtx(const std::filesystem::path&, const InputOptions&, const CellRule&);
template Input<double> read_mtx(const std::filesystem::path&, const InputOptions&, const CellRule&);

}  // namespace komet::detail
