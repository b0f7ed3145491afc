#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/table/row_sieve.hpp>
#include <komet/io/detail/table/table.hpp>
#include <komet/io/detail/table/words.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/detail/unicode.hpp>

namespace komet::detail {

RowSieve::RowSieve(const InputOptions& options, const Producer* producer) : producer_(producer) {
  for (const std::string& name : options.drop_rows) was_found_[comparable(name)] = false;
  for (const std::string& name : options.as_data) vouched_.insert(comparable(name));
}

bool RowSieve::would_drop(std::string_view label, Index record) const {
  return !was_found_.empty() && was_found_.contains(comparable(row_handle(label, record)));
}

bool RowSieve::is_vouched(std::string_view label, Index record) const {
  return !vouched_.empty() && vouched_.contains(comparable(row_handle(label, record)));
}

bool RowSieve::keeps(std::string_view label, Index record) {
  if (would_drop(label, record)) {
    was_found_[comparable(dropped_.emplace_back(row_handle(label, record)))] = true;
    return false;
  }
  follows_counter_ = is_counter(label, producer_, follows_counter_) && !is_vouched(label, record);
  if (follows_counter_) counters_.emplace_back(label);
  return !follows_counter_;
}

void RowSieve::check(const std::string& file) const {
  for (const auto& [name, found] : was_found_) {
    if (found) continue;
    throw Error(fmt::format(
        "{}: --drop-row {} matches no row; give a row's label, or its number from 0 if it has none", file,
        excerpt(name)));
  }
}

void RowSieve::add_notes(std::vector<InputNote>& notes) const {
  for (const auto& [name, found] : was_found_) {
    if (!found) note_unmatched_option(notes, "--drop-row " + excerpt(name));
  }
  add_note(notes, "dropped_rows", std::ssize(dropped_), "row", "dropped: " + list_text(dropped_));
  add_note(notes, "counter_rows", std::ssize(counters_), "counter", "dropped: " + list_text(counters_));
}

}  // namespace komet::detail
