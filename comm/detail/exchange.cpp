#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <utility>

#include <komet/comm/detail/exchange.hpp>

namespace komet::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// Many small messages show that a transfer is moving, where one large one would not.
constexpr Index least_piece_bytes = Index{1} << 18;
constexpr Index most_pieces = 256;

}  // namespace

Exchange::Exchange(Ranks& peers, Index vectors, Index vector_bytes, Reader read_own)
    : peers_(peers),
      vectors_(vectors),
      vector_bytes_(vector_bytes),
      read_own_(std::move(read_own)),
      summaries_(own_share(), vector_bytes),
      attended_(Clock::now()),
      duty_(peers.size() > 1 ? peers.attend_to([this] { attend(); }) : nullptr) {}

void Exchange::read_kept_share() {
  if (!keeps_ || kept_) return;
  const Range own = own_share();
  Bytes kept = std::make_shared_for_overwrite<std::byte[]>(own.size() * vector_bytes_);
  if (own.size() > 0) read_own_(own, {kept.get(), static_cast<std::size_t>(own.size() * vector_bytes_)});
  kept_ = std::move(kept);
}

int Exchange::owner_of(Index vector) const {
  const Index size = vectors_ / peers_.size();
  const Index longer = vectors_ % peers_.size();
  return static_cast<int>(vector < longer * (size + 1) ? vector / (size + 1) : (vector - longer) / size);
}

Index Exchange::piece_vectors(Range request) const {
  const Index bytes =
      std::clamp(request.size() * vector_bytes_ / most_pieces, least_piece_bytes, largest_transfer);
  return std::max<Index>(bytes / vector_bytes_, 1);
}

void Exchange::request(Range vectors) {
  for (Index next = vectors.begin; next < vectors.end;) {
    const int owner = owner_of(next);
    const auto wanted =
        std::make_shared<Range>(overlap_of(vectors, share_of({0, vectors_}, peers_.size(), owner)));
    next = wanted->end;
    if (owner == peers_.rank() || find_piece(wanted->begin) != pieces_.end()) continue;

    const Index step = piece_vectors(*wanted);
    for (Index number = 0; number < divide_up(wanted->size(), step); ++number) {
      const Range piece = piece_of(*wanted, step, number);
      const auto size = static_cast<std::size_t>(piece.size() * vector_bytes_);
      const auto summary_size = static_cast<std::size_t>(piece.size() * summaries_.bytes());
      const Bytes bytes = std::make_shared_for_overwrite<std::byte[]>(size + summary_size);
      pieces_.push_back(
          {piece,
           bytes,
           {peers_.network().receive(owner, Tag::vectors, {bytes.get(), size}, bytes),
            peers_.network().receive(owner, Tag::vectors, {bytes.get() + size, summary_size}, bytes)}});
    }
    bytes_received_ += wanted->size() * vector_bytes_;
    sendings_.push_back(
        {peers_.network().send(owner, Tag::request, std::as_bytes(std::span(wanted.get(), 1)), wanted), 0});
  }
}

Index Exchange::unread() const {
  Index vectors = 0;
  for (const Piece& piece : pieces_) vectors += piece.vectors.size();
  return vectors;
}

std::list<Exchange::Piece>::iterator Exchange::find_piece(Index vector) {
  return std::ranges::find_if(pieces_, [&](const Piece& piece) {
    return piece.vectors.begin <= vector && vector < piece.vectors.end;
  });
}

bool Exchange::has(Range vectors) {
  for (Index next = vectors.begin; next < vectors.end;) {
    if (owner_of(next) == peers_.rank()) {
      next = own_share().end;
      continue;
    }
    const auto piece = find_piece(next);
    if (piece == pieces_.end() || !piece->has_arrived()) return false;
    next = piece->vectors.end;
  }
  return true;
}

void Exchange::read(Range vectors, std::span<std::byte> block, std::span<std::byte> summaries) {
  const Index summary_bytes = summaries_.bytes();
  for (Index next = vectors.begin; next < vectors.end;) {
    const std::span<std::byte> rest = block.subspan((next - vectors.begin) * vector_bytes_);
    const std::span<std::byte> rest_of_summaries = summaries.subspan((next - vectors.begin) * summary_bytes);
    if (owner_of(next) == peers_.rank()) {
      const Range own = overlap_of(vectors, own_share());
      read_own(own, rest.first(own.size() * vector_bytes_));
      summaries_.give(own, rest.data(), rest_of_summaries.data());
      next = own.end;
      continue;
    }
    if (find_piece(next) == pieces_.end()) request({next, vectors.end});
    const auto piece = find_piece(next);
    peers_.wait([&] { return piece->has_arrived(); });

    const Index end = std::min(piece->vectors.end, vectors.end);
    const Index skipped = next - piece->vectors.begin;
    std::copy_n(piece->bytes.get() + skipped * vector_bytes_, (end - next) * vector_bytes_, rest.begin());
    std::copy_n(piece->bytes.get() + piece->vectors.size() * vector_bytes_ + skipped * summary_bytes,
                (end - next) * summary_bytes, rest_of_summaries.begin());
    if (end == piece->vectors.end) pieces_.erase(piece);
    next = end;
  }
}

void Exchange::read_own(Range vectors, std::span<std::byte> block) const {
  if (kept_) {
    std::copy_n(kept_.get() + (vectors.begin - own_share().begin) * vector_bytes_, block.size(),
                block.begin());
  } else {
    read_own_(vectors, block);
  }
}

void Exchange::attend() {
  // MPI moves data only inside its calls, and over TCP only a little in each. So the calls go on until
  // nothing has finished for a while, which is a small share of the time since the last visit.
  const Clock::duration patience =
      std::min<Clock::duration>((Clock::now() - attended_) / 100, std::chrono::milliseconds(2));
  Clock::time_point moved = Clock::now();
  do {
    while (const std::optional<Arrival> arrival = peers_.network().probe(Tag::request)) {
      const auto wanted = std::make_shared<Range>();
      requests_.push_back(
          {arrival->from, wanted,
           peers_.network().receive(arrival->from, Tag::request,
                                    std::as_writable_bytes(std::span(wanted.get(), 1)), wanted)});
    }
    if (finish_transfers()) moved = Clock::now();
    // What is not kept is read for one request at a time, to bound the memory.
    const auto holds_memory = [](const Sending& sending) { return sending.bytes > 0; };
    while (!requests_.empty() && std::ranges::none_of(sendings_, holds_memory) &&
           requests_.front().transfer->done()) {
      answer(requests_.front());
      requests_.pop_front();
      moved = Clock::now();
    }
  } while ((has_transfers() || !requests_.empty()) && Clock::now() - moved < patience);
  attended_ = Clock::now();
}

void Exchange::answer(const Request& request) {
  read_kept_share();
  const Range wanted = *request.vectors;
  Bytes bytes = kept_;
  Index first = own_share().begin;
  if (!kept_) {
    const auto size = static_cast<std::size_t>(wanted.size() * vector_bytes_);
    bytes = std::make_shared_for_overwrite<std::byte[]>(size);
    first = wanted.begin;
    read_own_(wanted, {bytes.get(), size});
  }
  const Index summary_bytes = summaries_.bytes();
  const Bytes summaries = std::make_shared_for_overwrite<std::byte[]>(wanted.size() * summary_bytes);
  summaries_.give(wanted, bytes.get() + (wanted.begin - first) * vector_bytes_, summaries.get());

  const Index step = piece_vectors(wanted);
  for (Index number = 0; number < divide_up(wanted.size(), step); ++number) {
    const Range piece = piece_of(wanted, step, number);
    const std::span<const std::byte> part(bytes.get() + (piece.begin - first) * vector_bytes_,
                                          piece.size() * vector_bytes_);
    sendings_.push_back(
        {peers_.network().send(request.from, Tag::vectors, part, bytes), kept_ ? 0 : std::ssize(part)});
    const std::span<const std::byte> summarised(
        summaries.get() + (piece.begin - wanted.begin) * summary_bytes, piece.size() * summary_bytes);
    sendings_.push_back({peers_.network().send(request.from, Tag::vectors, summarised, summaries), 0});
  }
}

bool Exchange::finish_transfers() {
  bool finished = sendings_.remove_if([](const Sending& sending) { return sending.transfer->done(); }) > 0;
  for (Piece& piece : pieces_) {
    for (Pending& transfer : piece.transfers) {
      if (!transfer || !transfer->done()) continue;
      transfer = nullptr;
      finished = true;
    }
  }
  return finished;
}

bool Exchange::has_transfers() const {
  return !sendings_.empty() || !std::ranges::all_of(pieces_, &Piece::has_arrived);
}

void Exchange::keep_moving_during(const std::function<void()>& work) {
  if (!has_transfers() || !peers_.network().takes_any_thread()) {
    work();
    return;
  }
  std::atomic<bool> stop = false;
  std::future<void> mover = std::async(std::launch::async, [&] {
    while (!stop && has_transfers()) {
      if (!finish_transfers()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  {
    // Also if the work throws, since the future then waits for the thread.
    const std::shared_ptr<void> stopper(nullptr, [&](void* /*nothing*/) { stop = true; });
    work();
  }
  mover.get();
}

void Exchange::finish() {
  peers_.wait([&] { return sendings_.empty(); });
}

}  // namespace komet::detail
