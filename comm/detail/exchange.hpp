#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <span>

#include <komet/comm/detail/ranks.hpp>
#include <komet/comm/detail/summaries.hpp>

namespace komet::detail {

/// Gives a rank any of the vectors, each with its summary, though it reads and summarises only its own share.
///
/// A rank posts its receives and then asks the owner, which answers when it next polls. So no rank needs to
/// know another's work, and none waits for another as long as it asks a step or two ahead.
class Exchange {
 public:
  using Reader = std::function<void(Range vectors, std::span<std::byte>)>;

  /// Rank r of `peers` owns share r of the vectors.
  Exchange(Ranks& peers, Index vectors, Index vector_bytes, Reader read_own);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  [[nodiscard]] Range own_share() const { return share_of({0, vectors_}, peers_.size(), peers_.rank()); }
  [[nodiscard]] Index vector_bytes() const { return vector_bytes_; }
  [[nodiscard]] Index bytes_received() const { return bytes_received_; }

  /// It must have its rule before any rank sends for vectors.
  [[nodiscard]] Summaries& summaries() { return summaries_; }
  [[nodiscard]] const Summaries& summaries() const { return summaries_; }

  /// This rank's share will be read once and for all. Otherwise it is read again whenever it is needed.
  void keep_own_share() { keeps_ = true; }

  /// Reads a share that is to be kept, unless another rank's request has had it read already.
  void read_kept_share();

  /// Sends for vectors, unless it has already. All of them must be read later, in order.
  void request(Range vectors);

  /// How many have been sent for and not yet read.
  [[nodiscard]] Index unread() const;

  /// Whether `read` would not have to wait.
  [[nodiscard]] bool has(Range vectors);

  void read(Range vectors, std::span<std::byte> block, std::span<std::byte> summaries);

  /// Runs work that makes no use of the ranks. If MPI allows, another thread keeps the transfers moving
  /// meanwhile.
  void keep_moving_during(const std::function<void()>& work);

  /// Waits for the last sends. Every rank must have read all that it sent for.
  void finish();

 private:
  using Bytes = std::shared_ptr<std::byte[]>;

  struct Piece {
    Range vectors;
    Bytes bytes;  ///< The vectors, and then their summaries.
    std::array<Pending, 2> transfers;

    [[nodiscard]] bool has_arrived() const { return !transfers[0] && !transfers[1]; }
  };

  struct Request {
    int from;
    std::shared_ptr<Range> vectors;
    Pending transfer;
  };

  struct Sending {
    Pending transfer;
    Index bytes;  ///< That it keeps alive.
  };

  [[nodiscard]] int owner_of(Index vector) const;
  [[nodiscard]] Index piece_vectors(Range request) const;
  std::list<Piece>::iterator find_piece(Index vector);
  void read_own(Range vectors, std::span<std::byte> block) const;

  void attend();
  void answer(const Request& request);
  bool finish_transfers();
  [[nodiscard]] bool has_transfers() const;

  Ranks& peers_;
  Index vectors_;
  Index vector_bytes_;
  Reader read_own_;
  bool keeps_ = false;
  Bytes kept_;
  Summaries summaries_;
  std::list<Piece> pieces_;
  std::deque<Request> requests_;
  std::list<Sending> sendings_;
  Index bytes_received_ = 0;
  std::chrono::steady_clock::time_point attended_;
  std::shared_ptr<void> duty_;
};

}  // namespace komet::detail
