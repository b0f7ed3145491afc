#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <limits>
#include <map>
#include <utility>

#include <komet/comm/detail/exchange.hpp>
#include <komet/comm/detail/unit_queue.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/transfers.hpp>
#include <komet/metrics/detail/kernels/tile_shape.hpp>

namespace komet::detail {

/// Brings vectors into the execution space a piece at a time, so that reading can run beside the products.
class BlockLoader {
 public:
  virtual ~BlockLoader() = default;

  /// Makes the first step's blocks ready for the work that is queued from now on, and makes room for the
  /// first block that the later steps lack. Other blocks stay, up to `MemoryPlan::held_vectors`. Ranks that
  /// divide the samples call it together, and with the same arguments they decide alike.
  virtual void hold(const std::deque<Step>& steps, Index held_vectors) = 0;

  /// Asks other ranks for what a step lacks, while fewer than `most_unread` vectors are on their way.
  virtual void send_for(const WorkUnit& step, Index most_unread) = 0;

  /// Given how many of the step's pairs or triples are done or queued, starts to load as much of that block
  /// as will have it ready in time, if the vectors are at hand.
  virtual void load_ahead(Index tuples) = 0;

  /// All so far, each as often as it was loaded.
  [[nodiscard]] virtual Index vectors_loaded() const = 0;
};

/// The blocks in the execution space's memory. `Block` has `load(Range, Exchange&, Uploader&)` for each piece
/// of its vectors in turn, and then `finish(Ranks& fields, Uploader&)`.
template <class Block>
class HeldBlocks final : public BlockLoader {
 public:
  /// `fields` are the ranks that divide the samples.
  HeldBlocks(const ExecutionSpace& space, int way, Exchange& exchange, Ranks& fields,
             const Summaries::Rule& summary_rule, std::function<Block(Range)> allocate)
      : space_(space),
        way_(way),
        exchange_(exchange),
        fields_(fields),
        allocate_(std::move(allocate)),
        uploader_(space) {
    exchange.summaries().follow(summary_rule);
  }

  void hold(const std::deque<Step>& steps, Index held_vectors) override {
    most_vectors_ = held_vectors;
    ++now_;
    for (Index later = std::ssize(steps) - 1; later >= 0; --later) {
      for (const Range vectors : steps[later].part.used_blocks()) {
        if (Held* const held = find(vectors)) held->used_at = now_ + later;
      }
    }

    const WorkUnit& step = steps.front().part;
    send_for(step, std::numeric_limits<Index>::max());
    for (int place = 0; place < step.way; ++place) {
      // There is always room for the present step.
      Held& held = *find_or_add(step.blocks[place], now_);
      load_until(held, held.vectors.end);
      finish(held);
      in_use_[place] = &held.block;
    }
    choose_ahead(steps);
  }

  void send_for(const WorkUnit& step, Index most_unread) override {
    for (const Range vectors : step.used_blocks()) {
      const Held* const held = find(vectors);
      const Range lacking{held == nullptr ? vectors.begin : held->loaded_end, vectors.end};
      if (exchange_.unread() + lacking.size() <= most_unread) exchange_.request(lacking);
    }
  }

  void load_ahead(Index tuples) override {
    if (ahead_.held == nullptr) return;
    Held& held = *ahead_.held;
    const double share = std::min(static_cast<double>(tuples) / ahead_.tuples_before, 1.0);
    const auto due = static_cast<Index>(share * static_cast<double>(ahead_.lacking.size()));
    const Index end =
        std::min(ahead_.lacking.begin + round_up(due + 1, vectors_in(least_piece_bytes)), held.vectors.end);
    const Range more{held.loaded_end, end};
    if (more.size() <= 0 || !exchange_.has(more)) return;
    load_until(held, end);
    // Ranks that divide the samples finish a block together, and its vectors reach each in its own time.
    if (end == held.vectors.end && fields_.size() == 1) finish(held);
  }

  [[nodiscard]] Index vectors_loaded() const override { return vectors_loaded_; }

  /// The step's first, second or third block.
  const Block& operator[](int place) const { return *in_use_[place]; }

 private:
  /// Bounds the pinned memory that a piece passes through. On a host, it keeps a piece in the cache until it
  /// has been summarised, and still gives each thread several tasks.
  static Index piece_bytes() { return Index{runs_on_host ? std::max(host_worker_count(), 8) : 32} << 20; }
  /// Less would not be worth waking the threads and starting a copy.
  static constexpr Index least_piece_bytes = Index{1} << 20;

  struct Held {
    Range vectors;
    Index loaded_end;
    bool finished;
    Index used_at;  ///< The next step in view that needs it, or else the last that did.
    Block block;
  };

  /// The block that is loaded beside the products.
  struct Ahead {
    Held* held = nullptr;
    Range lacking;             ///< When this step began.
    double tuples_before = 1;  ///< From then until it is needed.
  };

  [[nodiscard]] Index vectors_in(Index bytes) const {
    return std::max<Index>(bytes / exchange_.vector_bytes(), 1);
  }

  /// A block's packed forms and its envelopes come in whole strips.
  static Index cost_of(Range vectors) { return round_up(vectors.size(), Reach::strip_columns); }

  Held* find(Range vectors) {
    const auto found = held_.find({vectors.begin, vectors.end});
    return found == held_.end() ? nullptr : &found->second;
  }

  /// Null if there would be room only at the cost of a block that is needed as soon. Blocks that no step in
  /// view needs go first, the longest unused before the others, and then those that are needed last.
  Held* find_or_add(Range vectors, Index used_at) {
    if (Held* const held = find(vectors)) return held;
    while (std::ssize(held_) > way_ && held_vectors_ + cost_of(vectors) > most_vectors_) {
      const auto [oldest, latest] =
          std::ranges::minmax_element(held_, {}, [](const auto& entry) { return entry.second.used_at; });
      const bool is_unused = oldest->second.used_at < now_;
      if (!is_unused && latest->second.used_at <= used_at) return nullptr;
      const auto spare = is_unused ? oldest : latest;
      space_.fence();
      held_vectors_ -= cost_of(spare->second.vectors);
      held_.erase(spare);
    }
    Held added{vectors, vectors.begin, false, used_at, allocate_(vectors)};
    held_vectors_ += cost_of(vectors);
    return &held_.emplace(std::pair(vectors.begin, vectors.end), std::move(added)).first->second;
  }

  /// All that is needed before this block is held, so nothing can displace it while it is half loaded.
  void choose_ahead(const std::deque<Step>& steps) {
    ahead_ = {};
    Index tuples = 0;
    for (Index later = 0; later < std::ssize(steps); ++later) {
      for (const Range vectors : steps[later].part.used_blocks()) {
        Held* const held = find_or_add(vectors, now_ + later);
        if (held == nullptr) return;
        if (held->finished) continue;
        ahead_ = {held, {held->loaded_end, vectors.end}, static_cast<double>(std::max<Index>(tuples, 1))};
        return;
      }
      tuples += steps[later].tuples;
    }
  }

  void load_until(Held& held, Index end) {
    while (held.loaded_end < end) {
      const Range piece = piece_of({held.loaded_end, end}, vectors_in(piece_bytes()), 0);
      held.block.load(piece, exchange_, uploader_);
      uploader_.send();
      held.loaded_end = piece.end;
      vectors_loaded_ += piece.size();
    }
  }

  void finish(Held& held) {
    if (!std::exchange(held.finished, true)) held.block.finish(fields_, uploader_);
  }

  ExecutionSpace space_;
  int way_;
  Exchange& exchange_;
  Ranks& fields_;
  std::function<Block(Range)> allocate_;
  std::map<std::pair<Index, Index>, Held> held_;
  Index held_vectors_ = 0;
  Index most_vectors_ = 0;
  Index vectors_loaded_ = 0;
  Index now_ = 0;  ///< Counts the steps.
  Ahead ahead_;
  std::array<const Block*, 3> in_use_{};
  Uploader uploader_;  ///< After the blocks, so that its copies end before they go.
};

}  // namespace komet::detail
