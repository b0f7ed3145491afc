#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <variant>

#include <komet/core/index.hpp>

namespace komet::detail {

template <class T>
concept Number = std::same_as<T, std::int32_t> || std::same_as<T, Index> || std::same_as<T, float> ||
                 std::same_as<T, double>;

using Numbers = std::variant<std::span<std::int32_t>, std::span<Index>, std::span<float>, std::span<double>>;

enum class Reduction : std::uint8_t { sum, least, most };

/// What a message is for.
enum class Tag : std::uint8_t { alarm, gather, request, vectors, records };

/// The most bytes in one transfer. MPI counts in `int`, and some versions fail well before that runs out.
inline constexpr Index largest_transfer = Index{1} << 29;

/// Keeps a transfer's memory alive. MPI cannot take back most transfers, so one that is abandoned holds on to
/// its memory for good.
using Owner = std::shared_ptr<const void>;

/// An operation under way.
class Transfer {
 public:
  virtual ~Transfer() = default;

  /// Also moves all other transfers along.
  [[nodiscard]] virtual bool done() = 0;
};

using Pending = std::unique_ptr<Transfer>;

/// A message that waits to be received.
struct Arrival {
  int from;
  Index bytes;
};

/// The few operations of an MPI communicator that Komet uses.
class Network {
 public:
  virtual ~Network() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// Whether `send` and `receive` may use a card's memory. `broadcast` and `reduce` never may.
  [[nodiscard]] virtual bool reaches_cards() const = 0;

  /// Whether any thread may test transfers, so long as no two do at once.
  [[nodiscard]] virtual bool takes_any_thread() const = 0;

  /// It is not done before the other rank has begun to receive, so no sender can flood a receiver.
  virtual Pending send(int to, Tag tag, std::span<const std::byte> bytes, Owner owner) = 0;
  virtual Pending receive(int from, Tag tag, std::span<std::byte> bytes, Owner owner) = 0;
  virtual std::optional<Arrival> probe(Tag tag) = 0;

  virtual Pending broadcast(int from, std::span<std::byte> bytes, Owner owner) = 0;
  virtual Pending reduce(Numbers values, Reduction reduction, Owner owner) = 0;

  /// This alone blocks.
  virtual std::unique_ptr<Network> split(int colour) = 0;
};

/// For a process on its own.
std::unique_ptr<Network> lone_network();

}  // namespace komet::detail
