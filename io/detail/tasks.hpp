#pragma once

// The host's threads for work that needs no Kokkos, such as opening a file: where Kokkos is not running, the
// calling thread does it all.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <komet/core/detail/pages.hpp>
#include <komet/core/index.hpp>

namespace komet::detail {

/// How many tasks can run at once.
int worker_count();

/// So many tasks keep all workers busy, though their lengths differ.
inline Index tasks_for_all_workers() { return Index{4} * worker_count(); }

/// As `run_host_tasks`.
void run_tasks(const std::string& label, Index count, const std::function<void(Index, int)>& task);

/// Calls `task(number)` for each number below `count`, where one is as little work as copying a name.
template <class Task>
void for_each_number(const std::string& label, Index count, const Task& task) {
  constexpr Index step = 2048;
  run_tasks(label, divide_up(count, step), [&](Index piece, int /*worker*/) {
    const Range numbers = piece_of({0, count}, step, piece);
    for (Index number = numbers.begin; number < numbers.end; ++number) task(number);
  });
}

/// `list.resize(size)`, for a list that is to be long.
template <class Entry>
void lengthen(std::vector<Entry>& list, std::size_t size) {
  if (size > list.capacity()) {
    std::vector<Entry> longer;
    longer.reserve(std::max(size, 2 * list.size()));
    claim_pages(longer.data(), size * sizeof(Entry));
    longer.assign(std::make_move_iterator(list.begin()), std::make_move_iterator(list.end()));
    list = std::move(longer);
  } else if (size > list.size()) {
    claim_pages(list.data() + list.size(), (size - list.size()) * sizeof(Entry));
  }
  list.resize(size);
}

/// Moves the entries of `list_of(part)`, for each part in turn, to the end of `whole`.
template <class Entry, class Part, class ListOf>
void append_lists(std::vector<Entry>& whole, std::vector<Part>& parts, const ListOf& list_of) {
  std::vector<std::size_t> starts{whole.size()};
  for (Part& part : parts) starts.push_back(starts.back() + std::invoke(list_of, part).size());
  if (starts.back() == whole.size()) return;
  lengthen(whole, starts.back());
  run_tasks("komet::append_lists", std::ssize(parts), [&](Index part, int /*worker*/) {
    std::vector<Entry> list = std::move(std::invoke(list_of, parts[part]));
    std::ranges::move(list, whole.begin() + starts[part]);
  });
}

}  // namespace komet::detail
