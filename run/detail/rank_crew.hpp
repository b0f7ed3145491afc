#pragma once

#include <string>
#include <typeinfo>

#include <komet/comm/detail/grid_choice.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/prepare/crew.hpp>

namespace komet::detail {

/// The ranks of a run, as they open its input.
class RankCrew final : public Crew {
 public:
  explicit RankCrew(Ranks& ranks) : ranks_(ranks) {}

  [[nodiscard]] int size() const override { return ranks_.size(); }
  [[nodiscard]] int number() const override { return ranks_.rank(); }

  void check_sizes(Index vectors, Index samples) const override {
    check_same_sizes(vectors, samples, ranks_);
  }
  void add_up(std::span<Index> numbers) const override { ranks_.reduce(numbers, Reduction::sum); }
  void broadcast(int from, std::span<std::byte> bytes) const override { ranks_.broadcast(from, bytes); }

  void read_in_shares(const std::function<void()>& read) const override {
    std::string fault;
    try {
      read();
    } catch (const Error& error) {
      // The other kinds, such as a disk's, are the rank's own.
      if (typeid(error) != typeid(Error)) throw;
      fault = error.what();
    }
    if (total(std::ssize(fault)) == 0) return;
    for (const std::string& earliest : ranks_.gather(fault)) {
      if (!earliest.empty()) throw Error(earliest);
    }
    // Rank 0 never comes here, so the others wait until they hear of its failure.
    ranks_.barrier();
  }

 private:
  Ranks& ranks_;
};

}  // namespace komet::detail
