#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <komet/io/detail/output/tsv_cell.hpp>
#include <komet/io/detail/results/named_table.hpp>
#include <komet/io/detail/results/result_text.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// Those of one of a row's two or three vectors.
struct Columns {
  Index id = 0;
  std::optional<Index> record{};
  Index chromosome = 0;
  Index position = 0;
  Index allele = 0;
};

/// What they hold in one row.
struct Mention {
  Index line = 0;
  std::string id;
  std::optional<Index> record;
  std::string chromosome;
  Index position = 0;
  std::string allele;
};

/// Looking up a million labels is all cache misses. So rows are taken a batch at a time, and while one is
/// parsed, the memory fetches the vector that each record number stood for last.
class ResultReader {
 public:
  ResultReader(const std::filesystem::path& path, RunLabels& labels)
      : table_(path, {"id_i", "id_j", "value"}, "a result of komet ccc, duo, ps, ld or epistasis", "i\tj\t"),
        value_(table_.column("value")),
        q_(table_.find("q")),
        labels_(labels) {
    labels_.has_records = table_.find("i") && table_.find("j");
    labels_.has_q = q_.has_value();
    labels_.way = table_.find("id_k") || table_.find("allele_k") ? 3 : 2;
    labels_.has_alleles = table_.find("allele_i") || table_.find("allele_j");
    labels_.has_places = table_.find("chrom_i") && table_.find("pos_i");
    // PS has no `n`, so a column `r` that a user added to its rows does not make them LD's.
    if (labels_.way == 2 && !labels_.has_alleles && table_.find("n")) {
      df_ = table_.find("df");
      if (df_ || table_.find("r")) labels_.statistic = df_ ? Statistic::interaction : Statistic::correlation;
    }
    for (const char letter : std::string_view("ijk").substr(0, labels_.way)) {
      const auto column = [&](bool wanted, std::string_view stem) {
        return wanted ? table_.column(fmt::format("{}_{}", stem, letter)) : 0;
      };
      columns_.push_back({column(true, "id"), table_.find({&letter, 1}), column(labels_.has_places, "chrom"),
                          column(labels_.has_places, "pos"), column(labels_.has_alleles, "allele")});
    }
  }

  void read(const ResultSink& sink) {
    constexpr std::size_t batch_size = 128;
    const std::size_t way = columns_.size();
    std::vector<Mention> mentions(batch_size * way);
    std::vector<Record> records;
    do {
      records.clear();
      while (records.size() < batch_size && table_.next()) {
        for (std::size_t end = 0; end < way; ++end)
          parse(columns_[end], mentions[records.size() * way + end]);
        records.push_back(parse_numbers());
      }
      prefetch_vectors(std::span(mentions).first(records.size() * way));
      for (std::size_t row = 0; row < records.size(); ++row) resolve(&mentions[row * way], records[row]);
      sink(records);
    } while (records.size() == batch_size);
  }

 private:
  Index& guess_for(const Mention& mention) {
    return guesses_[(mention.record ? *mention.record : std::hash<std::string>()(mention.id)) % guess_count];
  }

  void read_label(Index column, std::string& label) const {
    label = table_.text(column);
    unguard(label);
  }

  void parse(const Columns& columns, Mention& mention) {
    mention.line = table_.line();
    read_label(columns.id, mention.id);
    if (mention.id.empty()) table_.fail("a label is empty; fill it in, or write the file again");
    if (columns.record) mention.record = table_.integer(*columns.record);
    __builtin_prefetch(&guess_for(mention));
    if (labels_.has_alleles) read_label(columns.allele, mention.allele);
    if (!labels_.has_places) return;
    read_label(columns.chromosome, mention.chromosome);
    mention.position = table_.integer(columns.position);
  }

  Record parse_numbers() {
    // All metrics but PS give only floats, and a threshold must cut them as it did in the run.
    const bool is_float = labels_.has_alleles || labels_.statistic != Statistic::none;
    const double value = table_.number(value_);
    Record record{.value = is_float ? static_cast<float>(value) : value};
    if (labels_.statistic == Statistic::correlation && (record.value < 0 || record.value > 1))
      table_.fail("its value is not from 0 to 1, as r squared is; write the file again");
    if (df_) {
      const Index df = table_.integer(*df_);
      if (df < 1 || df > 4 || record.value < 0 || std::isinf(record.value))
        table_.fail("its value and df are not those of a test of epistasis; write the file again");
      record.df = df & 7;
    }
    if (q_) record.q = static_cast<float>(table_.number_or_nan(*q_));
    // Results with and without the column may have been joined.
    if (std::isnan(record.q)) labels_.has_q = false;
    return record;
  }

  void prefetch_vectors(std::span<const Mention> mentions) {
    if (labels_.vectors.empty()) return;
    for (const Mention& mention : mentions) {
      const RunLabels::Vector& vector = labels_.vectors[guess_for(mention)];
      __builtin_prefetch(&vector.id);
      __builtin_prefetch(&vector.alleles);
    }
  }

  void resolve(const Mention* mentions, Record& record) {
    record.i = find_vector(mentions[0]);
    record.j = find_vector(mentions[1]);
    if (labels_.way == 3) record.k = find_vector(mentions[2]);
    if (record.i == record.j || record.k == record.i || record.k == record.j) {
      table_.fail_at(
          mentions->line,
          "it links a vector to itself, as no result does; remove the line, or write the file again");
    }
    if (!labels_.has_alleles) return;
    record.allele_i = find_allele(mentions[0], record.i);
    record.allele_j = find_allele(mentions[1], record.j);
    if (labels_.way == 3) record.allele_k = find_allele(mentions[2], record.k);
  }

  Index find_vector(const Mention& mention) {
    Index& guess = guess_for(mention);
    if (labels_.vectors.empty() || labels_.vectors[guess].id != mention.id) {
      const auto known = numbers_.find(mention.id);
      guess = known != numbers_.end() ? known->second : add_vector(mention);
    }
    if (mention.record && labels_.vectors[guess].record != *mention.record) {
      table_.fail_at(
          mention.line,
          fmt::format("{} is vector {} here and vector {} above; a spreadsheet may have changed the "
                      "labels. To join different runs by label, remove the columns i and j",
                      excerpt(mention.id), *mention.record, labels_.vectors[guess].record));
    }
    return guess;
  }

  Index add_vector(const Mention& mention) {
    const Index number = std::ssize(labels_.vectors);
    labels_.vectors.push_back({mention.id, mention.record.value_or(number), mention.position,
                               labels_.has_places ? labels_.keep(mention.chromosome) : nullptr});
    numbers_.emplace(labels_.vectors.back().id, number);
    return number;
  }

  std::uint8_t find_allele(const Mention& mention, Index vector) {
    auto& alleles = labels_.vectors[vector].alleles;
    for (std::uint8_t number = 0; number < 2; ++number) {
      if (alleles[number] == nullptr) alleles[number] = labels_.keep(mention.allele);
      if (*alleles[number] == mention.allele) return number;
    }
    table_.fail_at(mention.line, fmt::format("{} has a third allele, {}; give the results of one input",
                                             excerpt(mention.id), excerpt(mention.allele)));
  }

  static constexpr std::size_t guess_count = std::size_t{1} << 20;

  NamedTable table_;
  Index value_;
  std::optional<Index> q_;
  std::optional<Index> df_;
  std::vector<Columns> columns_;
  RunLabels& labels_;
  std::unordered_map<std::string_view, Index> numbers_;
  std::vector<Index> guesses_ = std::vector<Index>(guess_count);
};

}  // namespace

void read_result_text(const std::filesystem::path& path, RunLabels& labels, const ResultSink& sink) {
  ResultReader(path, labels).read(sink);
}

}  // namespace komet::detail
