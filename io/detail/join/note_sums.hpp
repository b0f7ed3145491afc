#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <komet/io/input.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {

/// Makes one note of those that several files have under one key.
class NoteSums {
 public:
  void add(const std::vector<InputNote>& notes, const std::string& file) {
    ++files_;
    for (const InputNote& note : notes) {
      const auto sum = std::ranges::find(sums_, note.key, [](const Sum& each) { return each.note.key; });
      if (sum == sums_.end()) {
        sums_.push_back({note, file});
        continue;
      }
      InputNote& total = sum->note;
      total.count += note.count;
      if (note.plural != total.plural || (note.plural.empty() && note.text != total.text))
        sum->is_alike = false;
      if (!total.plural.empty()) total.text = fmt::format("{} {}", total.count, total.plural);
      ++sum->more_files;
    }
  }

  /// A note says where it applies, unless all the files have it in the same words.
  [[nodiscard]] std::vector<InputNote> notes() const {
    std::vector<InputNote> all;
    all.reserve(sums_.size());
    for (const Sum& sum : sums_) {
      std::string& text = all.emplace_back(sum.note).text;
      if (sum.is_alike && sum.more_files + 1 == files_) continue;
      text += "; in " + sum.first_file;
      if (sum.more_files > 0) text += ", and likewise in " + counted(sum.more_files, "more file");
    }
    return all;
  }

 private:
  struct Sum {
    InputNote note;
    std::string first_file;
    Index more_files = 0;
    bool is_alike = true;
  };

  std::vector<Sum> sums_;
  Index files_ = 0;
};

}  // namespace komet::detail
