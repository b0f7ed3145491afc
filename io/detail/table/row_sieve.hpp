#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <komet/io/detail/table/producers.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// Decides by its label, or its record number if it has none, whether a row is data.
class RowSieve {
 public:
  RowSieve(const InputOptions& options, const Producer* producer);

  /// Whether `--drop-row` names it.
  [[nodiscard]] bool would_drop(std::string_view label, Index record) const;

  /// Whether `--as-data` names it.
  [[nodiscard]] bool is_vouched(std::string_view label, Index record) const;

  /// Call it once for each row, in order. It keeps all but those of `--drop-row` and the counters.
  bool keeps(std::string_view label, Index record);

  /// Refuses a `--drop-row` that matched nothing, since the row that was meant has been read as data.
  void check(const std::string& file) const;

  /// Without `check`, they also have each `--drop-row` that matched nothing.
  void add_notes(std::vector<InputNote>& notes) const;

 private:
  const Producer* producer_;
  std::map<std::string, bool> was_found_;  ///< For each `--drop-row`.
  std::set<std::string> vouched_;
  std::vector<std::string> dropped_;
  std::vector<std::string> counters_;
  bool follows_counter_ = false;
};

}  // namespace komet::detail
