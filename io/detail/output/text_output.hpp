#pragma once

#include <string>
#include <string_view>

#include <komet/io/detail/output/gzip.hpp>
#include <komet/io/detail/output/output_files.hpp>

namespace komet::detail {

/// Gathers the text of an output, and compresses it if the file's name ends in `.gz`.
class TextOutput {
 public:
  explicit TextOutput(OutputFile& output)
      : file_(&output.file()), compresses_(output.destination().name.ends_with(".gz")) {}

  TextOutput& operator<<(std::string_view text) {
    constexpr std::size_t piece = 1U << 20;
    if (waiting_.size() >= piece) write_waiting();
    waiting_ += text;
    return *this;
  }

  /// Must be called once, after the last text.
  void flush() {
    write_waiting();
    if (compresses_) file_->write(bgzf_end);
  }

 private:
  void write_waiting() {
    file_->write(compresses_ ? bgzf_blocks(waiting_) : waiting_);
    waiting_.clear();
  }

  File* file_;
  bool compresses_;
  std::string waiting_;
};

/// All the text of an output at once.
inline void write_text(OutputFile& output, std::string_view text) { (TextOutput(output) << text).flush(); }

}  // namespace komet::detail
