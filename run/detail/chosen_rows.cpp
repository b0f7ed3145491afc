#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string_view>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/prepare/filtering.hpp>
#include <komet/io/detail/prepare/sieve.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/text.hpp>
#include <komet/run/detail/chosen_rows.hpp>

namespace komet::detail {
namespace {

/// Every value above it passed the search's thresholds. It is negative if all did.
double highest_threshold_of(const Manifest& manifest) {
  const auto setting = manifest.settings.find("threshold");
  std::string_view list = setting == manifest.settings.end() ? std::string_view() : setting->second;
  double highest = -1;
  // The number after those of the classes is for a sum, and only adds rows.
  for (int place = 0; place <= manifest.way && !list.empty(); ++place)
    highest = std::max(highest, parse_number<double>(take_until(',', list)).value_or(-1));
  return highest;
}

void check_chosen_threshold(const StoreReader& store, double threshold) {
  if (!std::isfinite(threshold))
    throw UsageError(fmt::format("--threshold {}: give a finite number", threshold));
  const double own = highest_threshold_of(store.manifest());
  if (own < 0 || threshold >= own) return;
  throw UsageError(
      fmt::format("--threshold {}: {} is of a search with --threshold {}, and so lacks rows; give {} or "
                  "more, or search again",
                  threshold, store.folder().native(), store.manifest().settings.at("threshold"), own));
}

/// By the very filters of a search.
std::vector<bool> vectors_in_place(const StoreReader& store, const RowChoice& choice) {
  const InputOptions options{
      .filters = {.chromosomes = choice.chromosomes, .from_bp = choice.from_bp, .to_bp = choice.to_bp}};
  check_filters(options, Format::bed, Meaning::allele_count);
  if (choice.chromosomes.empty()) return {};

  const std::string& name = store.folder().native();
  Labels labels = store.labels();
  if (labels.chromosomes.empty()) {
    throw UsageError(
        fmt::format("{} has no chromosomes or positions for --chr or --region; leave the option out", name));
  }
  std::vector<InputNote> unused;
  Sieve vectors(std::ssize(labels.chromosomes), "variant", name, unused);
  sift_by_labels(options, name, labels, vectors, unused);
  std::vector<bool> is_in_place(labels.chromosomes.size());
  for (const Index vector : vectors.left().members()) is_in_place[vector] = true;
  return is_in_place;
}

/// The option by which the search chose among all its rows, so that a narrower one would choose others.
std::string other_limit_of(const Manifest& manifest, bool is_cut_by_top) {
  if (is_cut_by_top) return fmt::format("--top {}", *manifest.top);
  for (const char* option : {"fdr", "max-p", "neighbors"}) {
    if (manifest.settings.contains(option))
      return fmt::format("--{} {}", option, manifest.settings.at(option));
  }
  return "";
}

}  // namespace

ChosenRows::ChosenRows(const StoreReader& store, const RowChoice& choice)
    : store_(store), is_in_place_(vectors_in_place(store, choice)) {
  if (!choice.threshold) return;
  check_chosen_threshold(store, *choice.threshold);
  // As in a search, a negative one keeps all.
  threshold_ = *choice.threshold < 0 ? -std::numeric_limits<double>::infinity() : *choice.threshold;
}

bool ChosenRows::lies_in_place(const Record& record) const {
  return is_in_place_.empty() ||
         (is_in_place_[record.i] && is_in_place_[record.j] && (record.k < 0 || is_in_place_[record.k]));
}

ChosenRows::Reading ChosenRows::read(const ResultSink& sink) const {
  if (takes_all()) return {store_.record_count(), store_.read(sink)};

  Reading reading;
  bool do_all_pass = true;
  std::vector<Record> chosen;
  const bool cut_in_tie = store_.read([&](std::span<const Record> records) {
    chosen.clear();
    for (const Record& record : records) {
      do_all_pass = do_all_pass && passes(record);
      if (passes(record) && lies_in_place(record)) chosen.push_back(record);
    }
    reading.rows += std::ssize(chosen);
    if (!chosen.empty()) sink(chosen);
  });

  // A ranking has every row above a threshold that one of its own fails.
  const bool is_cut_by_top = do_all_pass && store_.manifest().top == store_.record_count();
  reading.cut_in_tie = cut_in_tie && is_cut_by_top;
  if (const std::string limit = other_limit_of(store_.manifest(), is_cut_by_top); !limit.empty()) {
    reading.warning = fmt::format(
        "these rows are only from those that the whole search kept by {}; for any others, search again",
        limit);
  }
  return reading;
}

Index ChosenRows::count() const {
  return takes_all() ? store_.record_count() : read([](std::span<const Record> /*records*/) {}).rows;
}

}  // namespace komet::detail
