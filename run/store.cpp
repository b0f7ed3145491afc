#include <algorithm>

#include <komet/io/detail/store/store.hpp>
#include <komet/run/detail/chosen_rows.hpp>
#include <komet/run/store.hpp>

namespace komet {

Store::Store(const std::filesystem::path& folder) : reader_(std::make_shared<detail::StoreReader>(folder)) {}

const MetricInfo& Store::metric() const { return reader_->manifest().info(); }

int Store::way() const { return reader_->manifest().way; }

Index Store::covariate_count() const { return reader_->manifest().count_in("covariates"); }

const Histogram& Store::histogram() const { return reader_->histogram(); }

Labels Store::labels() const { return reader_->labels(); }

Index Store::record_count() const { return reader_->record_count(); }

std::vector<Record> Store::records(const RowChoice& choice) const {
  std::vector<Record> all;
  if (choice == RowChoice()) all.reserve(record_count());
  read([&](std::span<const Record> batch) { all.insert(all.end(), batch.begin(), batch.end()); }, choice);
  if (!reader_->manifest().top) std::ranges::sort(all, in_index_order);
  return all;
}

void Store::read(const ResultSink& sink, const RowChoice& choice) const {
  detail::ChosenRows(*reader_, choice).read(sink);
}

}  // namespace komet
