#include <algorithm>

#include <komet/metrics/detail/epistasis/sample_split.hpp>

namespace komet::detail {

SampleSplit::SampleSplit(std::span<const Status> status, Index grain) {
  constexpr CallWord one_call = 3;
  for (int group = 0; group < status_groups; ++group) {
    const Status own = group == 0 ? Status::control : Status::affected;
    const Index begin = group == 0 ? 0 : words_[0].end;
    const Index samples = std::max<Index>(std::ranges::count(status, own), 1);
    words_[group] = {begin, begin + round_up(divide_up(samples, calls_per_word), grain)};

    squeezes_[group].resize(divide_up(std::ssize(status), calls_per_word));
    for (Index sample = 0; sample < std::ssize(status); ++sample) {
      if (status[sample] != own) continue;
      Squeeze& squeeze = squeezes_[group][sample / calls_per_word];
      Index place = sample % calls_per_word;
      const Index gaps = place - squeeze.bits / 2;
      squeeze.kept |= one_call << 2 * place;
      squeeze.bits += 2;
      for (std::size_t round = 0; round < squeeze.moves.size(); ++round) {
        if ((gaps >> round & 1) == 0) continue;
        squeeze.moves[round] |= one_call << 2 * place;
        place -= Index{1} << round;
      }
    }
  }
}

void SampleSplit::apply(const CallWord* calls, CallWord* split) const {
  // Calls are held as their difference from a missing one, so that what is left over is missing.
  std::fill_n(split, length(), missing_word);
  for (int group = 0; group < status_groups; ++group) {
    CallWord* to = split + words_[group].begin;
    const CallWord* from = calls;
    int used = 0;
    for (const Squeeze& squeeze : squeezes_[group]) {
      CallWord word = (*from++ ^ missing_word) & squeeze.kept;
      if (squeeze.bits == 0) continue;
      for (std::size_t round = 0; round < squeeze.moves.size(); ++round) {
        const CallWord moving = word & squeeze.moves[round];
        word = (word ^ moving) | moving >> (2 << round);
      }
      *to ^= word << used;
      used += squeeze.bits;
      if (used < 64) continue;
      ++to;
      used -= 64;
      if (used > 0) *to ^= word >> (squeeze.bits - used);
    }
  }
}

}  // namespace komet::detail
