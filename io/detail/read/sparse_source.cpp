#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/pieces.hpp>
#include <komet/io/detail/limits.hpp>
#include <komet/io/detail/read/sparse_source.hpp>

namespace komet::detail {
namespace {

template <class Real>
class SparseSource final : public BlockSource<Real> {
 public:
  SparseSource(SparseFrame frame, const CellRule& rule, Index memory)
      : frame_(std::move(frame)), rule_(rule), store_(std::max<Index>(memory, 0), frame_.scratch_folder) {
    if (!frame_.transpose || frame_.kept_rows.empty()) return;
    kept_before_.reserve(frame_.kept_rows.size() + 1);
    kept_before_.push_back(0);
    for (const bool is_kept : frame_.kept_rows)
      kept_before_.push_back(kept_before_.back() + (is_kept ? 1 : 0));
  }

  /// Takes each vector in turn, and uses its entries up.
  void append(Index vector, std::vector<SparseEntry>& entries) {
    if (!frame_.kept_rows.empty()) {
      if (!frame_.transpose && !frame_.kept_rows[vector]) return entries.clear();
      if (frame_.transpose)
        std::erase_if(entries, [&](const auto& entry) { return !frame_.kept_rows[entry.sample]; });
    }
    sum_repeats(entries);
    apply_rule(vector, entries);

    packed_.resize(std::max(packed_.size(), entries.size() * EntryPacker::most_bytes));
    std::byte* out = packed_.data();
    EntryPacker packer;
    for (SparseEntry entry : entries) {
      if (!kept_before_.empty()) entry.sample = kept_before_[entry.sample];
      packer.pack_sample(entry, out);
    }
    store_.append({packed_.data(), out});
    starts_.push_back(starts_.back() + (out - packed_.data()));
    entries.clear();
  }

  [[nodiscard]] Index vector_count() const override { return std::ssize(starts_) - 1; }
  [[nodiscard]] Index sample_count() const override {
    return kept_before_.empty() ? frame_.samples() : Index{kept_before_.back()};
  }

  void read(Range vectors, std::span<Real> block) const override {
    read_part(vectors, {0, sample_count()}, block);
  }

  void read_part(Range vectors, Range samples, std::span<Real> block) const override {
    if (vectors.size() == 0 || samples.size() == 0) return;
    std::vector<std::vector<std::byte>> buffers(host_worker_count());
    const auto read_piece = [&](Range piece, int worker) {
      for (Index vector = piece.begin; vector < piece.end; ++vector) {
        expand(vector, samples, buffers[worker],
               block.subspan((vector - vectors.begin) * samples.size(), samples.size()));
      }
    };
    run_in_pieces("komet::read_sparse", vectors, samples.size() * Index{sizeof(Real)}, read_piece);
  }

 private:
  void expand(Index vector, Range samples, std::vector<std::byte>& bytes, std::span<Real> cells) const {
    bytes.resize(starts_[vector + 1] - starts_[vector]);
    store_.read_at(starts_[vector], bytes);
    std::ranges::fill(cells, Real{0});
    EntryPacker packer;
    for (const std::byte* in = bytes.data(), *end = in + bytes.size(); in != end;) {
      const SparseEntry& entry = packer.unpack_sample(in);
      if (entry.sample >= samples.end) return;
      if (entry.sample >= samples.begin) cells[entry.sample - samples.begin] = static_cast<Real>(entry.value);
    }
  }

  /// Leaves the samples rising. Repeats are added in the order in which they came.
  void sum_repeats(std::vector<SparseEntry>& entries) const {
    if (std::ranges::adjacent_find(entries, std::greater_equal(), &SparseEntry::sample) == entries.end())
      return;
    std::ranges::stable_sort(entries, {}, &SparseEntry::sample);
    auto last = entries.begin();
    for (const SparseEntry& entry : std::span(entries).subspan(1)) {
      if (entry.sample != last->sample) {
        *++last = entry;
      } else if (frame_.sums_in_single) {
        last->value = static_cast<float>(last->value) + static_cast<float>(entry.value);
      } else {
        last->value += entry.value;
      }
    }
    entries.erase(last + 1, entries.end());
  }

  /// Also rounds the values to `Real`. Every rule admits the zeros between them.
  void apply_rule(Index vector, std::span<SparseEntry> entries) const {
    bool underflows = false;
    double sum = 0;
    for (SparseEntry& entry : entries) {
      const double cell = rule_.normalize(entry.value);
      underflows = underflows || rule_.underflows(cell);
      if (!rule_.admits(cell) || (underflows && !rule_.bears_underflow())) {
        throw Error(fmt::format("{}: row {}, column {} (counted from 0): {} {}", frame_.name,
                                frame_.transpose ? entry.sample : entry.vector,
                                frame_.transpose ? entry.vector : entry.sample, cell, rule_.objection(cell)));
      }
      sum += cell;
      entry.value = static_cast<Real>(cell);
    }
    if (underflows && !rule_.hides_underflow(sum)) {
      throw Error(
          fmt::format("{}: the values of vector {} (counted from 0) are too small for single precision; give "
                      "--precision double",
                      frame_.name, vector));
    }
  }

  SparseFrame frame_;
  CellRule rule_;
  std::vector<std::uint32_t> kept_before_;  ///< Of each sample and the end, if some samples are left out.
  ByteStore store_;
  std::vector<Index> starts_{0};  ///< Of each vector in the store, and its end.
  std::vector<std::byte> packed_;
};

/// A list's numbers, one after another.
class NumberStream {
 public:
  explicit NumberStream(const NumberList& list) : list_(list) {}

  /// The list must have one more.
  double next() {
    if (used_ == numbers_.size()) read_more();
    return numbers_[used_++];
  }

 private:
  void read_more() {
    numbers_.resize(std::min(list_.count - taken_, Index{32} << 10));
    bytes_.resize(numbers_.size() * list_.type.size);
    list_.bytes->read_at(taken_ * list_.type.size, bytes_);
    list_.type.read(bytes_, numbers_);
    taken_ += std::ssize(numbers_);
    used_ = 0;
  }

  const NumberList& list_;
  std::vector<std::byte> bytes_;
  std::vector<double> numbers_;
  Index taken_ = 0;
  std::size_t used_ = 0;
};

/// The rows or columns of a compressed matrix, checked as they are read.
class CompressedLines {
 public:
  CompressedLines(const SparseMatrix& matrix, const SparseFrame& frame)
      : matrix_(matrix),
        frame_(frame),
        lines_(matrix.by_columns ? matrix.columns : matrix.rows),
        length_(matrix.by_columns ? matrix.rows : matrix.columns),
        starts_(matrix.starts),
        places_(matrix.places),
        values_(matrix.values) {
    if (matrix.starts.count - 1 != lines_) {
      refuse(fmt::format("its shape has {} {}s, but indptr has {} numbers, and not one more", lines_,
                         noun(true), matrix.starts.count));
    }
    if (matrix.places.count != matrix.values.count)
      refuse(fmt::format("it has {} indices for {} values", matrix.places.count, matrix.values.count));
    if (const double first = starts_.next(); first != 0)
      refuse(fmt::format("indptr starts at {}, not 0", first));
  }

  bool next(std::vector<SparseEntry>& entries) {
    const Index count = matrix_.values.count;
    if (line_ == lines_) {
      if (entry_ != count) refuse(fmt::format("indptr ends at {}, but there are {} values", entry_, count));
      return false;
    }
    const double end = starts_.next();
    if (!is_among(end, {entry_, count + 1})) {
      refuse(fmt::format("by indptr, {} {} (counted from 0) runs from entry {} to {}, of {}", noun(true),
                         line_, entry_, end, count));
    }
    for (; entry_ < static_cast<Index>(end); ++entry_) {
      const double number = places_.next();
      if (!is_among(number, {0, length_})) {
        refuse(fmt::format("{} {} (counted from 0) has an entry in {} {}, of {}", noun(true), line_,
                           noun(false), number, length_));
      }
      const auto place = static_cast<Index>(number);
      entries.push_back(matrix_.by_columns ? frame_.entry(place, line_, values_.next())
                                           : frame_.entry(line_, place, values_.next()));
    }
    ++line_;
    return true;
  }

 private:
  static bool is_among(double number, Range range) {
    return number >= static_cast<double>(range.begin) && number < static_cast<double>(range.end) &&
           static_cast<double>(static_cast<Index>(number)) == number;
  }

  [[nodiscard]] const char* noun(bool of_line) const {
    return of_line == matrix_.by_columns ? "column" : "row";
  }

  [[noreturn]] void refuse(std::string_view fault) const {
    throw Error(fmt::format("{}: {}; the sparse matrix is damaged, so make it again", matrix_.name, fault));
  }

  const SparseMatrix& matrix_;
  const SparseFrame& frame_;
  Index lines_;
  Index length_;
  NumberStream starts_;
  NumberStream places_;
  NumberStream values_;
  Index line_ = 0;
  Index entry_ = 0;
};

}  // namespace

template <class Real>
std::unique_ptr<BlockSource<Real>> read_entries(SparseFrame frame, const EntrySupply& supply, bool by_vector,
                                                const CellRule& rule) {
  const Index vectors = frame.vectors();
  if (frame.rows < 1 || frame.columns < 1) {
    throw Error(fmt::format("{}: the table has {} rows and {} columns, so there is nothing to compare",
                            frame.name, frame.rows, frame.columns));
  }
  check_dimensions(frame.name, vectors, frame.samples());
  const Index memory = by_vector ? frame.spare_memory : frame.spare_memory / 2;
  EntrySorter sorter(memory, frame.scratch_folder);
  auto source = std::make_unique<SparseSource<Real>>(std::move(frame), rule, memory);
  std::vector<SparseEntry> entries;
  if (by_vector) {
    for (Index vector = 0; supply(entries); ++vector) source->append(vector, entries);
    return source;
  }
  for (; supply(entries); entries.clear()) {
    for (const SparseEntry& entry : entries) sorter.add(entry);
  }
  for (Index vector = 0; vector < vectors; ++vector) {
    sorter.take(vector, entries);
    source->append(vector, entries);
  }
  return source;
}

template <class Real>
std::unique_ptr<BlockSource<Real>> read_sparse(SparseMatrix matrix, bool transpose, const CellRule& rule,
                                               std::vector<bool> kept_rows) {
  // The lists end with this call.
  const SparseMatrix own = std::move(matrix);
  const CellType& type = own.values.type;
  const SparseFrame frame{
      own.name,         own.rows,           own.columns,          transpose,
      own.spare_memory, own.scratch_folder, std::move(kept_rows), type.floating && type.size == 4};
  // As in a dense matrix: floats stay as they are, and whole numbers cannot underflow.
  CellRule own_rule = rule;
  if (!type.floating || type.size <= Index{sizeof(Real)}) own_rule.least = 0;
  CompressedLines lines(own, frame);
  const EntrySupply supply = std::bind_front(&CompressedLines::next, &lines);
  return read_entries<Real>(frame, supply, transpose == own.by_columns, own_rule);
}

template std::unique_ptr<BlockSource<float>> read_entries(SparseFrame, const EntrySupply&, bool,
                                                          const CellRule&);
template std::unique_ptr<BlockSource<double>> read_entries(SparseFrame, const EntrySupply&, bool,
                                                           const CellRule&);
template std::unique_ptr<BlockSource<float>> read_sparse(SparseMatrix, bool, const CellRule&,
                                                         std::vector<bool>);
template std::unique_ptr<BlockSource<double>> read_sparse(SparseMatrix, bool, const CellRule&,
                                                          std::vector<bool>);

}  // namespace komet::detail
