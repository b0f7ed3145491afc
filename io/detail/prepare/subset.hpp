#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include <komet/core/index.hpp>
#include <komet/core/labels.hpp>
#include <komet/io/detail/prepare/crew.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {

/// Some of the numbers below a bound, in rising order. Every rank has those of all an input's vectors, so
/// each number takes only two bits.
class Subset {
 public:
  /// All of them.
  explicit Subset(Index bound);

  /// Those `among` these numbers that pass a test, which is called on the host's threads.
  Subset(Index bound, Range among, const std::function<bool(Index)>& passes);

  [[nodiscard]] Index bound() const { return bound_; }
  [[nodiscard]] Index size() const { return before_.back(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] bool is_whole() const { return size() == bound_; }
  [[nodiscard]] bool contains(Index number) const { return (words_[number / 64] >> number % 64 & 1) != 0; }

  /// The member at this place in the order. One past the last is the bound.
  [[nodiscard]] Index operator[](Index place) const;

  /// How many members are below this number.
  [[nodiscard]] Index place_of(Index number) const;

  /// Calls `visit(place, member)` for these places, in order.
  template <class Visit>
  void for_each(Range places, const Visit& visit) const {
    Index number = (*this)[places.begin];
    for (Index place = places.begin; place < places.end; ++place) {
      while (words_[number / 64] >> number % 64 == 0) number = round_up(number + 1, 64);
      number += std::countr_zero(words_[number / 64] >> number % 64);
      visit(place, number++);
    }
  }

  [[nodiscard]] std::vector<Index> members() const;

  /// The places of the members among these numbers.
  [[nodiscard]] Range places_of(Range numbers) const {
    return {place_of(numbers.begin), place_of(numbers.end)};
  }

  /// Cuts a list that has an entry for each number from `first` on down to those of the members.
  template <class Entry>
  void cut(std::vector<Entry>& list, Index first = 0) const {
    if (list.empty() || is_whole()) return;
    const Range places = places_of({first, first + std::ssize(list)});
    std::vector<Entry> kept;
    lengthen(kept, places.size());
    run_tasks("komet::cut_list", divide_up(places.size(), task_size), [&](Index piece, int /*worker*/) {
      for_each(piece_of(places, task_size, piece), [&](Index place, Index member) {
        kept[place - places.begin] = std::move(list[member - first]);
      });
    });
    list = std::move(kept);
  }

  void cut(Labels& labels, Index first = 0) const;

  /// The other has the same bound.
  void remove(const Subset& other);

  /// Gives each of the crew the members of all, who must have none in common.
  void unite(const Crew& crew);

  /// Gives each of the crew the members of the first.
  void follow_first(const Crew& crew);

 private:
  static constexpr Index task_size = 2048;  ///< A whole number of words.

  void count();

  Index bound_;
  std::vector<std::uint64_t> words_;
  std::vector<Index> before_;  ///< The members before each word, and then all of them.
};

}  // namespace komet::detail
