#pragma once

#include <string>
#include <vector>

#include <komet/io/detail/names/name_table.hpp>

namespace komet::detail {

/// Moves the header, if there is one, out of the table's rows, and drops titles and comments. `titles` are
/// those that the user asked for.
void take_header(NameTable& table, const Roster& roster, const std::vector<std::string>& titles);

}  // namespace komet::detail
