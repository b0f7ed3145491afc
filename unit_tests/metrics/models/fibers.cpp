#include "fibers.hpp"

#include <bit>
#include <cstdint>
#include <utility>

namespace komet::test {

Fibers::Fibers(int count, std::function<void(int)> body) : body_(std::move(body)), fibers_(count) {
  constexpr std::size_t stack_bytes = 96 << 10;
  for (Fiber& fiber : fibers_) {
    fiber.stack = std::make_unique_for_overwrite<char[]>(stack_bytes);
    getcontext(&fiber.context);
    fiber.context.uc_stack = {.ss_sp = fiber.stack.get(), .ss_flags = 0, .ss_size = stack_bytes};
    fiber.context.uc_link = &scheduler_;
    // Its arguments can only be of the size of an int.
    const auto self = std::bit_cast<std::uint64_t>(this);
    makecontext(&fiber.context, reinterpret_cast<void (*)()>(start), 2, static_cast<unsigned>(self >> 32),
                static_cast<unsigned>(self));
    awake_.push_back(static_cast<int>(awake_.size()));
  }
}

void Fibers::start(unsigned high, unsigned low) {
  Fibers& self = *std::bit_cast<Fibers*>(std::uint64_t{high} << 32 | low);
  self.body_(self.running_);
  ++self.ended_;
}

bool Fibers::run() {
  while (!awake_.empty()) {
    running_ = awake_.front();
    awake_.pop_front();
    swapcontext(&scheduler_, &fibers_[running_].context);
  }
  return ended_ == fibers_.size();
}

void Fibers::sleep() { swapcontext(&fibers_[running_].context, &scheduler_); }

void Fibers::yield() {
  awake_.push_back(running_);
  sleep();
}

void Fibers::abandon() {
  awake_.clear();
  sleep();
}

}  // namespace komet::test
