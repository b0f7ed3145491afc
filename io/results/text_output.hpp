#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <komet/io/output/gzip.hpp>
#include <komet/io/output/output_files.hpp>

namespace komet::detail {

/// A cell of tab-separated text, in quotes only if it would not stay one cell without.
inline std::string tsv_cell(std::string_view text) {
  if (text.find_first_of("\t\n\r\"") == std::string_view::npos) return std::string(text);
  std::string cell = "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

/// Text on its way to a file, which is compressed if its name ends in `.gz`.
class TextOutput {
 public:
  explicit TextOutput(OutputFile& output) : output_(&output) {}

  TextOutput& operator<<(std::string_view text) {
    constexpr std::size_t piece = 1U << 20;
    if (waiting_.size() >= piece) flush();
    waiting_ += text;
    return *this;
  }

  /// Must be called after the last text.
  void flush() {
    output_->file().write(output_->destination().name.ends_with(".gz") ? gzip_member(waiting_) : waiting_);
    waiting_.clear();
  }

 private:
  OutputFile* output_;
  std::string waiting_;
};

}  // namespace komet::detail
