#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <komet/io/detail/text.hpp>
#include <komet/io/results/named_table.hpp>
#include <komet/io/results/result_text.hpp>

namespace komet::detail {
namespace {

/// The columns of one of a row's two or three vectors.
struct End {
  Index id = 0;
  std::optional<Index> record{};
  Index chromosome = 0;
  Index position = 0;
  Index allele = 0;
  Index vector = 0;  ///< In the present row.
};

class ResultReader {
 public:
  explicit ResultReader(const std::filesystem::path& path)
      : table_(path, {"id_i", "id_j", "value"}, "a result of komet ccc, duo or ps"),
        value_(table_.column("value")) {
    labels_.way = table_.find("id_k") || table_.find("allele_k") ? 3 : 2;
    labels_.has_alleles = table_.find("allele_i") || table_.find("allele_j");
    labels_.has_places = table_.find("chrom_i") && table_.find("pos_i");
    for (const char letter : std::string_view("ijk").substr(0, labels_.way)) {
      const auto column = [&](bool wanted, std::string_view stem) {
        return wanted ? table_.column(fmt::format("{}_{}", stem, letter)) : 0;
      };
      ends_.push_back({column(true, "id"), table_.find({&letter, 1}), column(labels_.has_places, "chrom"),
                       column(labels_.has_places, "pos"), column(labels_.has_alleles, "allele")});
    }
  }

  RunLabels read(const ResultSink& sink) {
    constexpr std::size_t batch_size = 4096;
    std::vector<Record> batch;
    while (table_.next()) {
      batch.push_back(record());
      if (batch.size() < batch_size) continue;
      sink(batch);
      batch.clear();
    }
    sink(batch);
    return std::move(labels_);
  }

 private:
  Record record() {
    Record record{.i = vector_at(ends_[0]), .j = vector_at(ends_[1]), .value = table_.number(value_)};
    if (labels_.way == 3) record.k = vector_at(ends_[2]);
    if (record.i == record.j || record.k == record.i || record.k == record.j) {
      table_.fail("it links a vector to itself, as no result does; remove the line, or write the file again");
    }
    if (labels_.has_alleles) {
      // CCC and DUO give floats, and a threshold must cut them as it did in the run.
      record.value = static_cast<float>(record.value);
      record.allele_i = allele_at(ends_[0]);
      record.allele_j = allele_at(ends_[1]);
      if (labels_.way == 3) record.allele_k = allele_at(ends_[2]);
    }
    return record;
  }

  Index vector_at(End& end) {
    const std::string_view id = table_.text(end.id);
    const Index record = end.record ? table_.integer(*end.record) : 0;
    Index& guess = guesses_[(end.record ? record : std::hash<std::string_view>()(id)) % guess_count];
    if (labels_.vectors.empty() || labels_.vectors[guess].id != id) {
      const auto known = numbers_.find(id);
      guess = known != numbers_.end() ? known->second : add_vector(end);
    }
    if (end.record && labels_.vectors[guess].record != record) {
      table_.fail(
          fmt::format("{} is vector {} here and vector {} above; a spreadsheet may have changed the "
                      "labels. To join different runs by label, remove the columns i and j",
                      excerpt(id), record, labels_.vectors[guess].record));
    }
    return end.vector = guess;
  }

  Index add_vector(const End& end) {
    const Index number = std::ssize(labels_.vectors);
    RunLabels::Vector& vector = labels_.vectors.emplace_back();
    vector.id = table_.text(end.id);
    if (vector.id.empty()) table_.fail("a label is empty; fill it in, or write the file again");
    vector.record = end.record ? table_.integer(*end.record) : number;
    if (labels_.has_places) {
      vector.chromosome = labels_.keep(table_.text(end.chromosome));
      vector.position = table_.integer(end.position);
    }
    numbers_.emplace(vector.id, number);
    return number;
  }

  std::uint8_t allele_at(const End& end) {
    RunLabels::Vector& vector = labels_.vectors[end.vector];
    const std::string_view allele = table_.text(end.allele);
    for (std::uint8_t number = 0; number < 2; ++number) {
      if (vector.alleles[number] == nullptr) vector.alleles[number] = labels_.keep(allele);
      if (*vector.alleles[number] == allele) return number;
    }
    table_.fail(fmt::format("{} has a third allele, {}; give the results of one input", excerpt(vector.id),
                            excerpt(allele)));
  }

  NamedTable table_;
  Index value_;
  std::vector<End> ends_;
  RunLabels labels_;
  std::unordered_map<std::string_view, Index> numbers_;
  /// The vector last seen for each record. Checking it costs a fraction of the cache misses of `numbers_`.
  static constexpr std::size_t guess_count = std::size_t{1} << 20;
  std::vector<Index> guesses_ = std::vector<Index>(guess_count);
};

}  // namespace

RunLabels read_result_text(const std::filesystem::path& path, const ResultSink& sink) {
  return ResultReader(path).read(sink);
}

}  // namespace komet::detail
