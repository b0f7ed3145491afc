#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/core/p_values.hpp>
#include <komet/io/detail/output/row_format.hpp>
#include <komet/io/detail/output/tsv_cell.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {
namespace {

/// Copying this many bytes is one instruction, where copying a short cell's own length is a call.
constexpr Index copy_width = 16;

/// Room for any double or count.
constexpr Index number_width = 32;

std::string cell_of(std::string_view label) { return tsv_cell(label) + '\t'; }

template <class Number>
char* write_number(Number number, char* out) {
  return std::to_chars(out, out + number_width, number).ptr;
}

}  // namespace

std::vector<std::string> result_columns(const Labels& labels, RowKind kind, int way, RateColumns rates) {
  std::vector<std::string> names;
  const auto add = [&](bool is_there, std::string name) {
    if (is_there) names.push_back(std::move(name));
  };
  const std::string_view vectors = std::string_view("ijk").substr(0, way);
  for (const char vector : vectors) add(true, {vector});
  for (const char vector : vectors) add(true, fmt::format("id_{}", vector));
  for (const char vector : vectors) {
    add(!labels.chromosomes.empty(), fmt::format("chrom_{}", vector));
    add(!labels.positions.empty(), fmt::format("pos_{}", vector));
  }
  for (const char vector : vectors) add(has_allele_columns(kind), fmt::format("allele_{}", vector));
  add(true, "value");
  add(has_p_column(kind), kind == RowKind::correlation ? "r" : "df");
  add(has_p_column(kind), "p");
  add(has_allele_columns(kind) || has_p_column(kind), "n");
  add(rates == RateColumns::score_and_q, "score");
  add(rates != RateColumns::none, "q");
  return names;
}

void RowFormat::Cells::add(std::string_view cell) {
  shortest = offsets.size() == 1 ? std::ssize(cell) : std::min<Index>(shortest, std::ssize(cell));
  longest = std::max<Index>(longest, std::ssize(cell));
  text += cell;
  offsets.push_back(text.size());
}

template <class CellAt>
void RowFormat::Cells::fill(Index count, const CellAt& cell_at) {
  constexpr Index step = 1024;
  std::vector<Cells> parts(divide_up(count, step));
  run_tasks("komet::format_labels", std::ssize(parts), [&](Index number, int /*worker*/) {
    const Range piece = piece_of({0, count}, step, number);
    Cells part;
    for (Index cell = piece.begin; cell < piece.end; ++cell) part.add(cell_at(cell));
    parts[number] = std::move(part);
  });

  std::vector<std::size_t> starts{0};
  for (const Cells& part : parts) {
    shortest = starts.size() == 1 ? part.shortest : std::min(shortest, part.shortest);
    longest = std::max(longest, part.longest);
    starts.push_back(starts.back() + part.text.size());
  }
  text.reserve(starts.back() + copy_width);
  claim_pages(text.data(), starts.back());
  text.resize(starts.back());
  lengthen(offsets, count + 1);
  run_tasks("komet::join_labels", std::ssize(parts), [&](Index number, int /*worker*/) {
    const Cells part = std::move(parts[number]);
    std::ranges::copy(part.text, text.data() + starts[number]);
    for (Index cell = 1; cell < std::ssize(part.offsets); ++cell)
      offsets[number * step + cell] = starts[number] + part.offsets[cell];
  });
}

inline char* RowFormat::Cells::copy(Index number, char* out) const {
  const char* cell = text.data() + offsets[number];
  const std::size_t length = offsets[number + 1] - offsets[number];
  std::memcpy(out, cell, copy_width);
  if (length > copy_width) std::memcpy(out, cell, length);
  return out + length;
}

RowFormat::RowFormat(const Labels& labels, RowKind kind, int way, RateColumns rates, Index covariates)
    : kind_(kind),
      way_(way),
      rates_(rates),
      covariates_(covariates),
      header_(fmt::format("{}\n", fmt::join(result_columns(labels, kind, way, rates), "\t"))) {
  const Index vectors = std::ssize(labels.ids);
  numbers_.fill(vectors, [&](Index vector) { return std::to_string(labels.records[vector]) + '\t'; });
  ids_.fill(vectors, [&](Index vector) { return cell_of(labels.ids[vector]); });
  places_.fill(vectors, [&](Index vector) {
    std::string place;
    if (!labels.chromosomes.empty()) place += cell_of(labels.chromosomes[vector]);
    if (!labels.positions.empty()) place += std::to_string(labels.positions[vector]) + '\t';
    return place;
  });

  if (kind == RowKind::alleles && !labels.alleles.empty()) {
    allele_stride_ = 2;
    alleles_.fill(2 * std::ssize(labels.alleles),
                  [&](Index allele) { return cell_of(labels.alleles[allele / 2][allele % 2]); });
  } else if (has_alleles()) {
    alleles_.add(kind == RowKind::low_high ? "low\t" : "0\t");
    alleles_.add(kind == RowKind::low_high ? "high\t" : "1\t");
  }

  // A number takes at least a digit and a separator.
  const Index numbers = (has_p() ? 4 : has_alleles() ? 2 : 1) + static_cast<Index>(rates);
  shortest_row_ = 2 * numbers;
  longest_row_ = (number_width + 1) * numbers + copy_width;
  usual_row_ = kind == RowKind::double_value ? 19 : has_p() ? 34 : has_alleles() ? 16 : 11;
  usual_row_ += 11 * static_cast<double>(rates);
  for (Cells* cells : {&numbers_, &ids_, &places_, &alleles_}) {
    shortest_row_ += way * cells->shortest;
    longest_row_ += way * cells->longest;
    usual_row_ += way * static_cast<double>(cells->text.size()) /
                  static_cast<double>(std::max<std::size_t>(cells->offsets.size() - 1, 1));
    cells->text.append(copy_width, '\0');
  }
}

char* RowFormat::write_test(const Record& record, char* out) const {
  constexpr int digits = 6;
  *out++ = '\t';
  out = kind_ == RowKind::correlation ? write_number(static_cast<float>(correlation_of(record)), out)
                                      : write_number(int{record.df}, out);
  *out++ = '\t';
  const double p = p_value_of(record, covariates_);
  return std::to_chars(out, out + number_width, p, std::chars_format::general, digits).ptr;
}

inline char* RowFormat::write_row(const Record& record, char* out) const {
  for (const Cells* cells : {&numbers_, &ids_, &places_}) {
    out = cells->copy(record.i, out);
    out = cells->copy(record.j, out);
    if (way_ == 3) out = cells->copy(record.k, out);
  }
  if (has_alleles()) {
    out = alleles_.copy(allele_stride_ * record.i + record.allele_i, out);
    out = alleles_.copy(allele_stride_ * record.j + record.allele_j, out);
    if (way_ == 3) out = alleles_.copy(allele_stride_ * record.k + record.allele_k, out);
  }
  out = kind_ == RowKind::double_value ? write_number(record.value, out)
                                       : write_number(static_cast<float>(record.value), out);
  if (has_p()) out = write_test(record, out);
  if (has_alleles() || has_p()) {
    *out++ = '\t';
    out = write_number(record.shared, out);
  }
  if (rates_ == RateColumns::score_and_q) {
    *out++ = '\t';
    out = write_number(record.score, out);
  }
  if (rates_ != RateColumns::none) {
    *out++ = '\t';
    out = write_number(record.q, out);
  }
  *out++ = '\n';
  return out;
}

Index RowFormat::label_bytes(const Record& record) const {
  const auto size_of = [](const Cells& cells, Index number) {
    return static_cast<Index>(cells.offsets[number + 1] - cells.offsets[number]);
  };
  const std::array<Index, 3> vectors{record.i, record.j, record.k};
  const std::array<Index, 3> alleles{record.allele_i, record.allele_j, record.allele_k};
  Index bytes = 0;
  for (int member = 0; member < way_; ++member) {
    bytes += size_of(ids_, vectors[member]) + size_of(places_, vectors[member]);
    if (has_alleles()) bytes += size_of(alleles_, vectors[member] * allele_stride_ + alleles[member]);
  }
  return bytes;
}

std::string_view RowFormat::format(std::span<const Record> records, std::string& buffer) const {
  Index used = 0;
  for (const Record& record : records) {
    if (std::ssize(buffer) - used < longest_row_) buffer.resize(2 * used + longest_row_);
    used = write_row(record, buffer.data() + used) - buffer.data();
  }
  return std::string_view(buffer).substr(0, used);
}

}  // namespace komet::detail
