#include <algorithm>

#include <komet/io/detail/store/store.hpp>
#include <komet/run/detail/chosen_rows.hpp>
#include <komet/run/store.hpp>

namespace komet {

Store::Store(const std::filesystem::path& folder) : reader_(std::make_shared<detail::StoreReader>(folder)) {}

const MetricInfo& Store::metric() const { return reader_->manifest().info(); }

int Store::way() const { return reader_->manifest().way; }

bool Store::is_double_precision() const { return reader_->manifest().double_precision; }

std::optional<Index> Store::top() const { return reader_->manifest().top; }

std::optional<Index> Store::neighbors() const {
  const Index count = reader_->manifest().count_in("neighbors");
  return count > 0 ? std::optional(count) : std::nullopt;
}

Index Store::covariate_count() const { return reader_->manifest().count_in("covariates"); }

const Histogram& Store::histogram() const { return reader_->histogram(); }

Labels Store::labels() const { return reader_->labels(); }

std::vector<std::string> Store::columns(const Labels& labels) const {
  const detail::Manifest& manifest = reader_->manifest();
  return detail::result_columns(labels, manifest.row_kind(), manifest.way, manifest.rate_columns());
}

Index Store::record_count() const { return reader_->record_count(); }

std::vector<Record> Store::records(const RowChoice& choice) const {
  std::vector<Record> all;
  if (choice == RowChoice()) all.reserve(record_count());
  read([&](std::span<const Record> batch) { all.insert(all.end(), batch.begin(), batch.end()); }, choice);
  if (!reader_->manifest().top) std::ranges::sort(all, in_index_order);
  return all;
}

std::string Store::read(const ResultSink& sink, const RowChoice& choice) const {
  return detail::ChosenRows(*reader_, choice).read(sink).warning;
}

}  // namespace komet
