#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <list>
#include <utility>
#include <vector>

#include <komet/core/detail/transfers.hpp>
#include <komet/metrics/driver/block_loader.hpp>
#include <komet/metrics/driver/job_context.hpp>

namespace komet::detail {

/// The blocks in the execution space's memory. `Block` has `load(Range, Uploader&)` for each piece of its
/// vectors in turn, and then `finish(Uploader&)`.
template <class Block>
class HeldBlocks final : public BlockLoader {
 public:
  HeldBlocks(const JobContext& job, std::function<Block(Range)> allocate)
      : exchange_(job.exchange),
        allocate_(std::move(allocate)),
        piece_vectors_(std::max<Index>(piece_bytes / job.exchange.vector_bytes(), 1)),
        uploader_(job.space) {}

  void hold(const WorkUnit& step, const WorkUnit& next) override {
    std::vector<Range> wanted;
    for (const WorkUnit& unit : {step, next}) {
      for (const Range vectors : unit.used_blocks()) {
        const bool is_new = std::ranges::find(wanted, vectors) == wanted.end();
        if (is_new && std::ssize(wanted) <= step.way) wanted.push_back(vectors);
      }
    }
    held_.remove_if(
        [&](const Held& held) { return std::ranges::find(wanted, held.vectors) == wanted.end(); });
    for (const Range vectors : wanted) {
      if (find(vectors) == held_.end()) held_.push_back({vectors, vectors.begin, false, allocate_(vectors)});
    }

    send_for(step, std::numeric_limits<Index>::max());
    for (int place = 0; place < step.way; ++place) {
      Held& held = *find(step.blocks[place]);
      load_until(held, held.vectors.end);
      if (!std::exchange(held.finished, true)) held.block.finish(uploader_);
      in_use_[place] = &held.block;
    }
  }

  void send_for(const WorkUnit& step, Index most_unread) override {
    for (const Range vectors : step.used_blocks()) {
      const auto held = find(vectors);
      const Range lacking{held == held_.end() ? vectors.begin : held->loaded_end, vectors.end};
      if (exchange_.unread() + lacking.size() <= most_unread) exchange_.request(lacking);
    }
  }

  void load_ahead(Index vectors) override {
    const auto next =
        std::ranges::find_if(held_, [](const Held& held) { return held.loaded_end < held.vectors.end; });
    if (next == held_.end()) return;
    const Range more = overlap_of({next->loaded_end, next->loaded_end + vectors}, next->vectors);
    if (exchange_.has(more)) load_until(*next, more.end);
  }

  /// The step's first, second or third block.
  const Block& operator[](int place) const { return *in_use_[place]; }

 private:
  /// Bounds the pinned memory that a piece passes through. On a host, it keeps a piece in the cache until it
  /// has been summed.
  static constexpr Index piece_bytes = Index{runs_on_host ? 8 : 32} << 20;

  struct Held {
    Range vectors;
    Index loaded_end;
    bool finished;
    Block block;
  };

  auto find(Range vectors) {
    return std::ranges::find_if(held_, [&](const Held& held) { return held.vectors == vectors; });
  }

  void load_until(Held& held, Index end) {
    while (held.loaded_end < end) {
      const Range piece{held.loaded_end, std::min(held.loaded_end + piece_vectors_, end)};
      held.block.load(piece, uploader_);
      uploader_.send();
      held.loaded_end = piece.end;
    }
  }

  Exchange& exchange_;
  std::function<Block(Range)> allocate_;
  Index piece_vectors_;
  std::list<Held> held_;
  std::array<const Block*, 3> in_use_{};
  Uploader uploader_;  ///< After the blocks, so that its copies end before they go.
};

}  // namespace komet::detail
