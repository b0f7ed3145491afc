#pragma once

#include <vector>

#include <komet/core/labels.hpp>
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

}  // namespace komet::detail
