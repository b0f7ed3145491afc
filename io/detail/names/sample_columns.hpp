#pragma once

// Which columns of a list or a sheet name the samples.

#include <optional>
#include <span>
#include <string>

#include <komet/io/detail/names/name_table.hpp>

namespace komet::detail {

/// The user's word on where the names are.
struct AskedColumn {
  std::string name{};  ///< A title, or a number from 1. Empty for none.
  bool binds = true;   ///< False if it may be meant for another file, and so only settles a doubt.
};

struct SampleColumns {
  Index name = 0;
  std::optional<Index> family{};

  [[nodiscard]] std::span<const Index> find(const NameRow& row, const Roster& roster) const {
    return family ? roster.find(row[*family], row[name]) : roster.find(row[name]);
  }

  /// For messages.
  [[nodiscard]] std::string full_name(const NameRow& row) const;
};

/// By the user's word, by the header, by PLINK's rule that two columns are FID and IID, or else the first.
/// Where another column would give other samples, it throws an `Error` that names the option.
SampleColumns find_sample_columns(const NameTable& table, const Roster& roster, const AskedColumn& asked);

}  // namespace komet::detail
