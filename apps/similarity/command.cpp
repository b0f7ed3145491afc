#include <array>
#include <atomic>
#include <cmath>
#include <csignal>
#include <optional>

#include <fmt/format.h>

#include <komet/apps/common/progress_bar.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/similarity/command.hpp>
#include <komet/io/text.hpp>

namespace komet::app {
namespace {

/// While one lives, the signals by which a person or a scheduler ends a job only ask it to stop.
class StopRequest {
 public:
  StopRequest() {
    for (std::size_t place = 0; place < signals.size(); ++place) {
      earlier_[place] = std::signal(signals[place], [](int signal) { received() = signal; });
      if (earlier_[place] == SIG_IGN) std::signal(signals[place], SIG_IGN);
    }
  }
  ~StopRequest() {
    // A launcher passes on the signal that a scheduler has already sent, and must not cut the message off.
    if (signal() != 0) return;
    for (std::size_t place = 0; place < signals.size(); ++place) std::signal(signals[place], earlier_[place]);
  }
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;

  /// The one that has come, or 0.
  [[nodiscard]] int signal() const { return received(); }

 private:
  static constexpr std::array signals{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

  static std::atomic<int>& received() {
    static constinit std::atomic<int> signal = 0;
    return signal;
  }

  std::array<void (*)(int), signals.size()> earlier_{};
};

void print_estimate(const Search& search, const Estimate& estimate) {
  print_message(fmt::format("estimate: about {} to compare, and {}{}, from a trial on {} random vectors\n",
                            duration_text(estimate.seconds), rows_text(search, estimate),
                            search.top || search.neighbors ? "" : " (" + size_text(estimate.bytes) + ")",
                            count_text(estimate.trial_vectors)));
}

}  // namespace

std::string rows_text(const Search& search, const Estimate& estimate) {
  if (search.top || search.neighbors) return "at most " + counted(std::llround(estimate.rows), "row");
  const double step = std::pow(10, std::floor(std::log10(std::max(estimate.rows, 10.0))) - 1);
  return fmt::format("{} {} rows", estimate.is_at_most ? "likely under" : "about",
                     count_text(step * std::round(estimate.rows / step)));
}

void carry_out(SearchCommand command, const Communicator& world) {
  const Stopwatch starting;
  const Runtime runtime(command.threads, world);
  command.data.ranks = world;
  command.output.seconds_before = starting.seconds();
  const bool speaks = !command.quiet && world.rank() == 0;
  const bool is_store = command.output.is_store();

  ProgressBar bar(speaks);
  std::optional<StopRequest> stop;
  Observer observer;
  observer.progress = [&](const Progress& progress) {
    bar(progress);
    // Only a store that is being filled has anything to finish. Otherwise a signal ends the process at once.
    if (progress.stage != Stage::comparing || !is_store) return;
    if (progress.is_over) {
      stop.reset();
    } else if (!stop) {
      stop.emplace();
    }
  };
  observer.cancelled = [&] {
    if (stop && stop->signal() != 0) throw Cancelled(fmt::format("stopped by signal {}", stop->signal()));
    return false;
  };
  if (speaks) {
    observer.forecast = [&](const Estimate& estimate) { print_estimate(command.search, estimate); };
    observer.advice = [](const std::string& advice) { print_message("note: " + advice + "\n"); };
  }

  const Outcome outcome = run(command.data, command.search, command.output, observer);
  if (speaks) {
    print_message(closing_summary(command, outcome));
  } else if (world.rank() == 0 && !outcome.warning.empty()) {
    print_message("komet: " + outcome.warning + "\n");
  }
}

}  // namespace komet::app
