#pragma once

// Joining what threads have made of the pieces of an input.

#include <span>
#include <vector>

#include <komet/core/labels.hpp>
#include <komet/io/detail/files/byte_store.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {

/// Moves the `labels` of each part in turn to the end of `whole`.
template <class Part>
void append_label_parts(Labels& whole, std::vector<Part>& parts) {
  const auto append = [&](auto list) {
    append_lists(whole.*list, parts, [list](Part& part) -> auto& { return part.labels.*list; });
  };
  append(&Labels::records);
  append(&Labels::ids);
  append(&Labels::chromosomes);
  append(&Labels::positions);
  append(&Labels::alleles);
}

/// Appends the `bytes` of each part in turn.
template <class Part>
void append_byte_parts(ByteStore& store, const std::vector<Part>& parts) {
  std::vector<Index> starts{0};
  for (const Part& part : parts) starts.push_back(starts.back() + std::ssize(part.bytes));
  const Index offset = store.extend(starts.back());
  run_tasks("komet::store_parts", std::ssize(parts),
            [&](Index part, int /*worker*/) { store.write_at(offset + starts[part], parts[part].bytes); });
}

}  // namespace komet::detail
