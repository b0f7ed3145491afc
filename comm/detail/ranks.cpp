#include <algorithm>
#include <list>
#include <utility>

#include <komet/comm/detail/alarm.hpp>
#include <komet/comm/detail/idler.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/core/detail/stage_clock.hpp>

namespace komet::detail {
namespace {

/// Each piece travels in a copy, which MPI can keep if another rank fails meanwhile.
template <class T, class Start>
void in_pieces(Ranks& ranks, std::span<T> values, const Start& start) {
  constexpr Index step = (Index{1} << 24) / sizeof(T);
  for (Index piece = 0; piece < divide_up(std::ssize(values), step); ++piece) {
    const Range range = piece_of({0, std::ssize(values)}, step, piece);
    const std::span<T> part = values.subspan(range.begin, range.size());
    const auto copy = std::make_shared<std::vector<T>>(part.begin(), part.end());
    const Pending transfer = start(std::span(*copy), copy);
    ranks.wait([&] { return transfer->done(); });
    std::ranges::copy(*copy, part.begin());
  }
}

}  // namespace

/// What all the groups that were split from one communicator have in common.
struct Ranks::Shared {
  Alarm alarm;
  std::list<std::function<void()>> duties{};
  StageClock* clock = nullptr;
  double* waited = nullptr;
};

Ranks::Ranks(std::unique_ptr<Network> network)
    : network_(std::move(network)), shared_(std::make_shared<Shared>(Shared{Alarm(network_->split(0))})) {}

Ranks::Ranks(std::unique_ptr<Network> network, std::shared_ptr<Shared> shared)
    : network_(std::move(network)), shared_(std::move(shared)) {}

Ranks::~Ranks() = default;

void Ranks::together(const std::function<void()>& work) {
  if (size() == 1) {
    work();
    return;
  }
  std::exception_ptr failure;
  try {
    work();
  } catch (const OtherRankFailed&) {
    failure = nullptr;
  } catch (...) {
    failure = std::current_exception();
  }
  shared_->alarm.settle(failure);
}

void Ranks::poll() {
  shared_->alarm.check();
  for (const auto& duty : shared_->duties) duty();
}

void Ranks::wait(const std::function<bool()>& done) {
  std::optional<StageClock::Stage> waiting;
  if (shared_->clock != nullptr) waiting.emplace(*shared_->clock, "komet::wait", *shared_->waited);
  for (Idler idle; !done(); idle()) poll();
}

std::shared_ptr<void> Ranks::time_waits(StageClock& clock, double& seconds) {
  shared_->clock = &clock;
  shared_->waited = &seconds;
  return {nullptr, [shared = shared_](void* /*nothing*/) { shared->clock = nullptr; }};
}

std::shared_ptr<void> Ranks::attend_to(std::function<void()> attend) {
  const auto duty = shared_->duties.insert(shared_->duties.end(), std::move(attend));
  return {nullptr, [shared = shared_, duty](void* /*nothing*/) { shared->duties.erase(duty); }};
}

void Ranks::barrier() { reduced<std::int32_t>(0, Reduction::sum); }

std::string Ranks::broadcast(const std::string& bytes) {
  std::string copy = bytes;
  copy.resize(reduced<Index>(rank() == 0 ? std::ssize(bytes) : 0, Reduction::sum));
  broadcast(0, std::as_writable_bytes(std::span(copy)));
  return copy;
}

void Ranks::broadcast(int from, std::span<std::byte> bytes) {
  if (size() == 1) return;
  in_pieces(*this, bytes, [&](std::span<std::byte> piece, const Owner& owner) {
    return network_->broadcast(from, piece, owner);
  });
}

void Ranks::pass(int from, int to, std::span<std::byte> bytes) {
  in_pieces(*this, bytes, [&](std::span<std::byte> piece, const Owner& owner) {
    return rank() == from ? network_->send(to, Tag::vectors, piece, owner)
                          : network_->receive(from, Tag::vectors, piece, owner);
  });
}

std::vector<std::string> Ranks::gather(const std::string& bytes) {
  std::vector<std::string> gathered;
  if (rank() == 0) {
    gathered.resize(size());
    gathered[0] = bytes;
    for (int heard = 1; heard < size(); ++heard) {
      std::optional<Arrival> arrival;
      wait([&] { return (arrival = network_->probe(Tag::gather)).has_value(); });
      const auto message = std::make_shared<std::string>(arrival->bytes, '\0');
      const Pending transfer =
          network_->receive(arrival->from, Tag::gather, std::as_writable_bytes(std::span(*message)), message);
      wait([&] { return transfer->done(); });
      gathered[arrival->from] = std::move(*message);
    }
  } else {
    const auto message = std::make_shared<std::string>(bytes);
    const Pending transfer = network_->send(0, Tag::gather, std::as_bytes(std::span(*message)), message);
    wait([&] { return transfer->done(); });
  }
  // Or else a quick rank's next message could pass for a slow rank's present one.
  barrier();
  return gathered;
}

std::vector<Index> Ranks::gather_all(Index own) {
  std::vector<Index> all(size());
  all[rank()] = own;
  reduce(std::span(all), Reduction::sum);
  return all;
}

template <Number T>
void Ranks::reduce(std::span<T> values, Reduction reduction) {
  if (size() == 1) return;
  in_pieces(*this, values, [&](std::span<T> piece, const Owner& owner) {
    return network_->reduce(piece, reduction, owner);
  });
}

template void Ranks::reduce(std::span<std::int32_t>, Reduction);
template void Ranks::reduce(std::span<Index>, Reduction);
template void Ranks::reduce(std::span<float>, Reduction);
template void Ranks::reduce(std::span<double>, Reduction);

std::unique_ptr<Ranks> Ranks::split(int colour) {
  // Splitting blocks, so first make sure that every rank will come to it.
  together([] {});
  return std::unique_ptr<Ranks>(new Ranks(network_->split(colour), shared_));
}

}  // namespace komet::detail
