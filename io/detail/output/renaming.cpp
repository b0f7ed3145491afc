#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <tuple>

#include <unistd.h>

#include <komet/core/detail/file_sync.hpp>
#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/output/renaming.hpp>

namespace komet::detail {
namespace {

namespace fs = std::filesystem;

/// Puts off the signals that would end the process. A mask would not do, since any thread may get them.
class HeldSignals {
 public:
  HeldSignals() {
    struct sigaction hold{};
    hold.sa_handler = [](int signal) { caught = signal; };
    hold.sa_flags = SA_RESTART;
    for (std::size_t place = 0; place < signals.size(); ++place)
      ::sigaction(signals[place], &hold, &usual_[place]);
  }
  ~HeldSignals() {
    for (std::size_t place = 0; place < signals.size(); ++place)
      ::sigaction(signals[place], &usual_[place], nullptr);
    if (const int signal = caught.exchange(0)) std::raise(signal);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

 private:
  static constexpr std::array signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

  static inline std::atomic<int> caught = 0;  ///< A handler takes no argument of its own.
  std::array<struct sigaction, signals.size()> usual_{};
};

/// The renames that have been made, so that they can be taken back.
class Moves {
 public:
  /// False if there is no such file.
  bool make(const fs::path& from, const fs::path& to, const std::string& name) {
    if (std::rename(from.c_str(), to.c_str()) != 0) {
      if (errno == ENOENT) return false;
      throw_file_error("create", name, errno);
    }
    made_.push_back({from, to, name});
    if (const int code = sync_path(to.parent_path())) throw_file_error("write", name, code);
    return true;
  }

  void undo() const {
    for (std::size_t left = made_.size(); left > 0; --left) {
      const Renaming& move = made_[left - 1];
      std::rename(move.target.c_str(), move.draft.c_str());
      std::ignore = sync_path(move.target.parent_path());
    }
  }

 private:
  std::vector<Renaming> made_;
};

fs::path place_for_older(const Renaming& file) { return fs::path(file.draft).replace_extension(".older"); }

void publish(const Renaming& file, Moves& moves) {
  if (!moves.make(file.draft, file.target, file.name)) throw_file_error("create", file.name, ENOENT);
}

}  // namespace

void rename_together(const std::vector<Renaming>& files) {
  Moves moves;
  // A single file takes the place of the older in one step.
  if (files.size() == 1) {
    publish(files.front(), moves);
    return;
  }
  const HeldSignals held;
  try {
    for (const Renaming& file : files) {
      if (::access(file.target.c_str(), F_OK) == 0) moves.make(file.target, place_for_older(file), file.name);
    }
    for (std::size_t left = files.size(); left > 0; --left) publish(files[left - 1], moves);
  } catch (...) {
    moves.undo();
    throw;
  }
  for (const Renaming& file : files) ::unlink(place_for_older(file).c_str());
}

}  // namespace komet::detail
