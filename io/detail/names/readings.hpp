#pragma once

// What a table would name, if these or those of its columns were the samples'.

#include <algorithm>
#include <optional>

#include <komet/io/detail/names/column_facts.hpp>
#include <komet/io/detail/names/sample_columns.hpp>

namespace komet::detail {

/// It refers to `table` and `roster`.
class Readings {
 public:
  Readings(const NameTable& table, const Roster& roster);

  /// Whether the input's FIDs say more than its IIDs do.
  [[nodiscard]] bool families_tell() const { return families_tell_; }

  /// The column whose title says that it holds FIDs.
  [[nodiscard]] std::optional<Index> titled_family() const { return titled_family_; }

  /// The names in this column, with the column of their families if there is one.
  [[nodiscard]] SampleColumns with_family(Index name) const;

  /// Whether the first column is all 0, which is PLINK's FID for none.
  [[nodiscard]] bool has_no_fids() const;

  [[nodiscard]] bool finds_any(const SampleColumns& reading) const;

  /// Whether each row names the same samples in both.
  [[nodiscard]] bool agree(const SampleColumns& one, const SampleColumns& other) const;

  /// Whether a quarter of the rows repeat one above, as codes do and names do not.
  [[nodiscard]] bool repeats(const SampleColumns& reading) const;

  /// Whether a name in the column does not say who is meant.
  [[nodiscard]] bool needs_family(Index name) const;

  /// Whether they are the FID and IID of a sample, in some row and in all whose name the input has.
  [[nodiscard]] bool pair_up(Index family, Index name) const;

  /// Leaves out a list's lone names, which all readings take alike.
  template <class Test>
  [[nodiscard]] bool any_row(const Test& test) const {
    return std::ranges::any_of(table_.rows,
                               [&](const NameRow& row) { return !is_bare_name(table_, row) && test(row); });
  }

 private:
  const NameTable& table_;
  const Roster& roster_;
  bool families_tell_;
  std::optional<Index> titled_family_;
};

}  // namespace komet::detail
