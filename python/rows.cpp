#include <algorithm>
#include <functional>

#include <komet/core/p_values.hpp>
#include <komet/python/rows.hpp>

namespace komet::python {
namespace {

template <class Number, class Field>
Numbers gather(const std::deque<Record>& records, const Field& field) {
  std::vector<Number> numbers(records.size());
  std::ranges::transform(records, numbers.begin(), [&](const Record& record) {
    return static_cast<Number>(std::invoke(field, record));
  });
  return numbers;
}

}  // namespace

void Rows::sort(const Watch& watch) {
  std::ranges::sort(records, [&](const Record& a, const Record& b) {
    watch.heed();
    return in_index_order(a, b);
  });
}

Numbers Rows::numbers(std::string_view column) const {
  if (column == "i") return gather<Index>(records, &Record::i);
  if (column == "j") return gather<Index>(records, &Record::j);
  if (column == "k") return gather<Index>(records, &Record::k);
  if (column == "allele_i") return gather<std::int32_t>(records, &Record::allele_i);
  if (column == "allele_j") return gather<std::int32_t>(records, &Record::allele_j);
  if (column == "allele_k") return gather<std::int32_t>(records, &Record::allele_k);
  if (column == "value" && double_precision) return gather<double>(records, &Record::value);
  if (column == "value") return gather<float>(records, &Record::value);
  if (column == "r") return gather<float>(records, correlation_of);
  if (column == "df") return gather<std::int32_t>(records, [](const Record& record) { return record.df; });
  if (column == "p")
    return gather<double>(records, [&](const Record& record) { return p_value_of(record, covariates); });
  if (column == "n") return gather<std::int32_t>(records, &Record::shared);
  if (column == "score") return gather<float>(records, &Record::score);
  if (column == "q") return gather<float>(records, &Record::q);
  throw Error("a record has no field for the column " + std::string(column));
}

}  // namespace komet::python
