#include <array>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <komet/apps/common/progress_bar.hpp>
#include <komet/io/text.hpp>

namespace komet::app {
namespace {

constexpr double seconds_between_draws = 0.1;
constexpr int bar_width = 16;

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) == 1 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string_view stage_name(Stage stage) {
  constexpr std::array stages{"reading", "checking", "stratifying", "shuffling", "comparing", "writing"};
  return stages[static_cast<int>(stage)];
}

ProgressBar::ProgressBar(bool wanted) : visible_(wanted && can_redraw()) {}

void ProgressBar::operator()(const Progress& progress) {
  if (!visible_) return;
  const std::string_view stage = stage_name(progress.stage);
  if (progress.is_over || (progress.total > 0 && progress.done == progress.total)) {
    wipe();
  } else if (progress.total == 0) {
    since_start_ = {};
    draw(fmt::format("{}...", stage));
  } else if (progress.done > 0 && since_drawn_.seconds() >= seconds_between_draws) {
    const double seconds = since_start_.seconds();
    const double share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
    const double rate =
        static_cast<double>(progress.done) * static_cast<double>(progress.comparisons_per_step) / seconds;
    draw(fmt::format("{} [{:{}}] {:2}%  {} left  {:.2e} {}/s", stage,
                     std::string(static_cast<std::size_t>(share * bar_width), '#'), bar_width,
                     static_cast<int>(100 * share), duration_text(seconds / share - seconds), rate,
                     progress.stage == Stage::writing    ? "rows"
                     : progress.comparisons_per_step > 1 ? "comparisons"
                                                         : "steps"));
  }
}

void ProgressBar::draw(std::string_view line) {
  is_drawn_ = true;
  since_drawn_ = {};
  // A line that wrapped could not be drawn over.
  std::fputs(fmt::format("\r{}\x1b[K", line.substr(0, terminal_width() - 1)).c_str(), stderr);
}

void ProgressBar::wipe() {
  if (std::exchange(is_drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace komet::app
