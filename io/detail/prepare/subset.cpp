#include <algorithm>
#include <span>

#include <komet/io/detail/prepare/subset.hpp>

namespace komet::detail {

Subset::Subset(Index bound) : bound_(bound), words_(bound / 64 + 1, ~std::uint64_t{0}) {
  words_.back() = (std::uint64_t{1} << bound % 64) - 1;
  count();
}

Subset::Subset(Index bound, Range among, const std::function<bool(Index)>& passes)
    : bound_(bound), words_(bound / 64 + 1) {
  // No two tasks share a word.
  const Range aligned{among.begin / task_size * task_size, among.end};
  run_tasks("komet::sift", divide_up(aligned.size(), task_size), [&](Index piece, int /*worker*/) {
    const Range some = overlap_of(piece_of(aligned, task_size, piece), among);
    for (Index number = some.begin; number < some.end; ++number)
      words_[number / 64] |= static_cast<std::uint64_t>(passes(number)) << number % 64;
  });
  count();
}

void Subset::count() {
  before_.resize(words_.size() + 1);
  for (std::size_t word = 0; word < words_.size(); ++word)
    before_[word + 1] = before_[word] + std::popcount(words_[word]);
}

Index Subset::operator[](Index place) const {
  if (place == size()) return bound_;
  if (is_whole()) return place;
  const Index word = std::ranges::upper_bound(before_, place) - before_.begin() - 1;
  std::uint64_t rest = words_[word];
  for (Index passed = before_[word]; passed < place; ++passed) rest &= rest - 1;
  return 64 * word + std::countr_zero(rest);
}

Index Subset::place_of(Index number) const {
  return before_[number / 64] + std::popcount(words_[number / 64] & ((std::uint64_t{1} << number % 64) - 1));
}

std::vector<Index> Subset::members() const {
  std::vector<Index> list(size());
  for_each({0, size()}, [&](Index place, Index member) { list[place] = member; });
  return list;
}

void Subset::cut(Labels& labels, Index first) const {
  cut(labels.records, first);
  cut(labels.ids, first);
  cut(labels.chromosomes, first);
  cut(labels.positions, first);
  cut(labels.alleles, first);
}

void Subset::remove(const Subset& other) {
  for (std::size_t word = 0; word < words_.size(); ++word) words_[word] &= ~other.words_[word];
  count();
}

void Subset::unite(const Crew& crew) {
  // No bit is set twice, so nothing carries.
  crew.add_up({reinterpret_cast<Index*>(words_.data()), words_.size()});
  count();
}

void Subset::follow_first(const Crew& crew) {
  crew.broadcast(0, std::as_writable_bytes(std::span(words_)));
  count();
}

}  // namespace komet::detail
