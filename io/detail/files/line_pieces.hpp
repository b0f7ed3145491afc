#pragma once

#include <type_traits>
#include <vector>

#include <komet/io/detail/files/line_reader.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {

/// Reads the rest of `lines` on all threads. `parse(piece)` makes a part of a few lines, and `take(parts)`
/// gets many parts at a time, in order, on the calling thread. What is thrown for the first line is rethrown.
template <class Parse, class Take>
void parse_in_pieces(LineReader& lines, const Parse& parse, const Take& take) {
  for (std::vector<LineReader> pieces = lines.next_pieces(); !pieces.empty(); pieces = lines.next_pieces()) {
    std::vector<std::invoke_result_t<Parse, LineReader&>> parts(pieces.size());
    run_tasks("komet::parse_lines", std::ssize(pieces), [&](Index piece, int /*worker*/) {
      // Neighbours in the list share cache lines.
      LineReader own = std::move(pieces[piece]);
      parts[piece] = parse(own);
    });
    take(parts);
  }
}

}  // namespace komet::detail
