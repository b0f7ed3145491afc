#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <komet/io/input.hpp>

namespace komet::detail {

/// Adds the note "COUNT THINGs FATE", unless the count is 0.
inline void add_note(std::vector<InputNote>& notes, std::string key, Index count, std::string_view thing,
                     std::string_view fate) {
  if (count == 0) return;
  const auto words = [&](const char* ending) { return std::string(thing).append(ending).append(fate); };
  std::string text = std::to_string(count).append(" ").append(words(count == 1 ? " " : "s "));
  notes.push_back({std::move(key), count, std::move(text), words("s ")});
}

/// Starts the key of a note that only `join_inputs` sees. The option and its value follow.
inline constexpr std::string_view unmatched_key = "unmatched ";

/// For one of several files, in which an option matches nothing. That is refused if it is so in all.
inline void note_unmatched_option(std::vector<InputNote>& notes, std::string_view option) {
  std::string key = std::string(unmatched_key).append(option);
  if (std::ranges::count(notes, key, &InputNote::key) == 0) notes.push_back({std::move(key), 1, {}});
}

}  // namespace komet::detail
