#pragma once

// What the cells of one column of a sample sheet mean.

#include <cstdint>
#include <string_view>
#include <vector>

namespace komet::detail {

/// How sure it is that PLINK's conventions hold in a sheet.
enum class SheetKind : std::uint8_t {
  plain,
  plink_phenotypes,  ///< It starts with FID and IID, or is named as such a file is.
  plink_pedigree,    ///< A .fam or .tfam, or the family, parents and sex in a .psam.
};

class GroupColumn {
 public:
  /// `cells` are those of all the sheet's samples, so that a filter on the input changes no meaning.
  GroupColumn(std::string_view title, const std::vector<std::string_view>& cells, SheetKind kind);

  /// Whether it holds a measurement, such as an age, and not codes of groups.
  [[nodiscard]] bool is_continuous() const { return is_continuous_; }

  /// Whether the cell is PLINK's -9, or a 0 that means the same.
  [[nodiscard]] bool is_unknown_code(std::string_view cell) const;

  [[nodiscard]] bool names_group(std::string_view cell) const;

  /// Whether it is coded 0, 1 and 2, and nothing suggests that 0 is PLINK's unknown.
  [[nodiscard]] bool keeps_doubtful_zero() const { return keeps_doubtful_zero_; }

 private:
  bool is_continuous_ = false;
  bool zero_is_unknown_ = false;
  bool keeps_doubtful_zero_ = false;
};

}  // namespace komet::detail
