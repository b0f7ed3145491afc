#include <array>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include <komet/comm/detail/alarm.hpp>
#include <komet/comm/detail/idler.hpp>
#include <komet/core/error.hpp>

namespace komet::detail {
namespace {

/// An exception, as it travels.
struct Failure {
  enum class Kind : std::uint8_t { other, usage, cancelled, memory };

  Kind kind = Kind::other;
  std::array<char, 4095> message{};

  void keep(std::string_view text) { text.copy(message.data(), message.size() - 1); }
};

Failure describe(const std::exception_ptr& exception) {
  Failure failure;
  try {
    std::rethrow_exception(exception);
  } catch (const UsageError& error) {
    failure.kind = Failure::Kind::usage;
    failure.keep(error.what());
  } catch (const Cancelled& error) {
    failure.kind = Failure::Kind::cancelled;
    failure.keep(error.what());
  } catch (const std::bad_alloc&) {
    failure.kind = Failure::Kind::memory;
  } catch (const std::exception& error) {
    failure.keep(error.what());
  } catch (...) {
    failure.keep("an exception of unknown type");
  }
  return failure;
}

}  // namespace

void Alarm::check() {
  listen();
  if (raised_) throw OtherRankFailed();
}

void Alarm::listen() {
  if (!raised_ && network_->probe(Tag::alarm)) raise();
}

void Alarm::raise() {
  if (std::exchange(raised_, true)) return;
  const int rank = network_->rank();
  for (const int neighbour : {(rank - 1) / 2, 2 * rank + 1, 2 * rank + 2}) {
    if (neighbour == rank || neighbour >= network_->size()) continue;
    notices_.push_back(network_->send(neighbour, Tag::alarm, {}, nullptr));
  }
}

void Alarm::wait_for(const Pending& transfer) {
  for (Idler idle; !transfer->done(); idle()) listen();
}

void Alarm::settle(const std::exception_ptr& own_failure) {
  if (settled_failure_) std::rethrow_exception(settled_failure_);
  if (own_failure) raise();

  const auto first = std::make_shared<std::int32_t>(own_failure ? network_->rank() : network_->size());
  wait_for(network_->reduce(std::span(first.get(), 1), Reduction::least, first));
  if (*first == network_->size()) return;
  settled_failure_ = share_failure(*first, own_failure);
  std::rethrow_exception(settled_failure_);
}

std::exception_ptr Alarm::share_failure(int failed_rank, const std::exception_ptr& own_failure) {
  const bool is_own = failed_rank == network_->rank();
  const auto failure = std::make_shared<Failure>(is_own ? describe(own_failure) : Failure());
  wait_for(network_->broadcast(failed_rank, std::as_writable_bytes(std::span(failure.get(), 1)), failure));
  if (is_own) return own_failure;

  const std::string message = "rank " + std::to_string(failed_rank) + ": " + failure->message.data();
  if (failure->kind == Failure::Kind::memory) return std::make_exception_ptr(std::bad_alloc());
  if (failure->kind == Failure::Kind::usage) return std::make_exception_ptr(UsageError(message));
  if (failure->kind == Failure::Kind::cancelled) return std::make_exception_ptr(Cancelled(message));
  return std::make_exception_ptr(Error(message));
}

}  // namespace komet::detail
