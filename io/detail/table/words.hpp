#pragma once

// What the names of a table's rows and columns say, and how messages give them.

#include <string>
#include <string_view>
#include <vector>

namespace komet::detail {

/// Whether a column of this name holds labels, even if they are numbers: `id`, `#OTU ID`, `plot`, ...
bool names_labels(std::string_view column);

/// Whether a column of this name says where a feature lies or how long it is.
bool names_annotation(std::string_view column);

/// Whether the name is a taxonomy's: ranks with semicolons between them, or marked as in `g__` and `D_5__`.
bool names_lineage(std::string_view name);

/// Likewise, or a word for the reads that got none.
bool names_taxon(std::string_view name);

/// Whether this is what spreadsheets call a row or column of totals. Some words say so only at the end.
bool names_total(std::string_view name, bool is_last);

/// `'a', 'b' and 'c'`. A long list ends with the count of the rest.
std::string list_text(const std::vector<std::string>& names);

/// An option with its whole value, as it is typed in a shell.
std::string option_text(std::string_view option, std::string_view value);

/// Whether `option_text` can give the name to any shell.
bool can_be_typed(std::string_view name);

}  // namespace komet::detail
