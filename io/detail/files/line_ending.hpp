#pragma once

// A file that is cut within its last line may show it only by the lack of a line ending, which a whole file
// may lack too.

#include <string>
#include <string_view>
#include <vector>

#include <komet/io/detail/files/line_reader.hpp>
#include <komet/io/detail/notes.hpp>

namespace komet::detail {

/// `line` is what `lines` gave last.
inline bool lacks_ending(std::string_view line, const LineReader& lines) {
  return line.data() + line.size() == lines.preview().data();
}

/// `kind` is the file's, such as `.bim`.
inline void note_lack_of_ending(bool lacks, std::string_view kind, std::vector<InputNote>& notes) {
  const std::string name(kind.substr(1));
  add_note(notes, "unended_" + name, Index{lacks}, "line",
           "at the end of the ." + name + " has no line ending: check that the file was not cut short");
}

}  // namespace komet::detail
