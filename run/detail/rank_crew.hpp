#pragma once

#include <string>
#include <typeinfo>
#include <vector>

#include <komet/comm/detail/grid_choice.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/prepare/crew.hpp>
#include <komet/io/detail/store/encoding.hpp>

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

  void show_names(std::span<const std::string> own, const NameVisitor& visit) const override {
    const std::vector<Index> counts = ranks_.gather_all(std::ssize(own));
    for (int turn = 0; turn < size(); ++turn) {
      std::string bytes;
      for (const std::string& name : own.first(turn == number() ? own.size() : 0)) put_text(bytes, name);
      bytes.resize(total(std::ssize(bytes)));
      broadcast(turn, std::as_writable_bytes(std::span(bytes)));
      if (turn == number()) continue;
      Decoder decoder(bytes, "a list of names");
      std::vector<std::string_view> names(counts[turn]);
      for (std::string_view& name : names) name = decoder.text();
      visit(turn, names);
    }
  }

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
