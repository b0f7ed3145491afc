#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include <ucontext.h>

namespace komet::test {

/// Many threads of control on one of the system's, which switch only where they say so. A model can then
/// choose the worst order, repeat it, and see a deadlock.
class Fibers {
 public:
  Fibers(int count, std::function<void(int)> body);

  /// Runs until all have ended or sleep, or one calls `abandon`. True if all have ended.
  bool run();

  /// For the running fiber: until `wake`.
  void sleep();
  /// For the running fiber: lets all that are awake go first.
  void yield();
  /// For the running fiber: ends `run` at once. Whatever the stacks own is leaked.
  void abandon();

  /// It is the next to run.
  void wake(int fiber) { awake_.push_front(fiber); }

 private:
  struct Fiber {
    ucontext_t context;
    std::unique_ptr<char[]> stack;
  };

  static void start(unsigned high, unsigned low);

  std::function<void(int)> body_;
  std::vector<Fiber> fibers_;
  ucontext_t scheduler_{};
  std::deque<int> awake_;
  int running_ = 0;
  std::size_t ended_ = 0;
};

}  // namespace komet::test
