#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include <komet/core/error.hpp>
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

/// For a format in which a line may depend on those before it. It gives the parts of the next pieces, up to
/// the first for which `parse` gives none or throws. That one's lines stay unread. So if there is no part at
/// all, the caller must go on a line at a time.
template <class Part, class Parse>
std::vector<Part> parse_ahead(LineReader& lines, const Parse& parse) {
  std::vector<LineReader> pieces = lines.next_pieces();
  std::vector<std::optional<Part>> found(pieces.size());
  std::vector<LineReader::Place> starts(pieces.size());
  run_tasks("komet::parse_ahead", std::ssize(pieces), [&](Index piece, int /*worker*/) {
    starts[piece] = pieces[piece].place();
    try {
      found[piece] = parse(std::move(pieces[piece]));
    } catch (const Error&) {
      found[piece].reset();
    }
  });
  std::vector<Part> parts;
  for (std::optional<Part>& part : found) {
    if (!part) {
      lines.go_back_to(starts[parts.size()]);
      break;
    }
    parts.push_back(*std::move(part));
  }
  return parts;
}

}  // namespace komet::detail
