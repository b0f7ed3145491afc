#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <komet/apps/program/handover.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/run_program.hpp>
#include <komet/comm/launch.hpp>
#include <komet/core/error.hpp>
#include <komet/io/process.hpp>

namespace komet::app {
namespace {

/// Ends by the same signal, so that a shell or a scheduler sees why.
void clean_up_and_end(int signal) {
  remove_unfinished_files();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void leave_no_unfinished_files() {
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU}) {
    // nohup and background jobs ignore signals on purpose.
    if (std::signal(signal, SIG_IGN) != SIG_IGN) std::signal(signal, clean_up_and_end);
  }
  // A reader that has seen enough, such as head, is no cause for a message.
  std::signal(SIGPIPE, clean_up_and_end);
  // The write then fails, and its message names the file.
  std::signal(SIGXFSZ, SIG_IGN);
  // An OpenMP runtime that cannot start its threads calls exit.
  std::atexit(remove_unfinished_files);
}

/// The arguments that say what is to be done.
std::string job_of(char* const* arguments) {
  std::string job;
  bool is_value = false;
  while (*++arguments != nullptr) {
    const std::string_view word = *arguments;
    const std::string_view name = word.substr(0, word.find('='));
    const bool is_resource = name == "--threads" || name == "--memory";
    if (!is_resource && !is_value) job.append(" ").append(word);
    is_value = is_resource && name == word;
  }
  return job;
}

/// A launcher's tasks may be the ranks of one job, or a farm in which each has a job of its own. This is for
/// a command that needs no ranks. It returns false if another task will carry it out. Each prints its own
/// help.
bool take_command_alone(const char* program, char* const* arguments, bool is_help) {
  const Turn turn = take_job_alone(is_help ? "" : program + job_of(arguments));
  if (turn == Turn::every_task) {
    print_message(fmt::format("{}: each of the launcher's tasks does the whole of this command; {}\n",
                              program, task_farm_advice));
  }
  return turn != Turn::another_task;
}

/// Each rank reads only a part of the input, so with different inputs their result would be that of none.
void check_same_command(char* const* arguments, const Communicator& ranks) {
  const std::string own = job_of(arguments);
  const std::string first = ranks.broadcast(own);
  if (own == first) return;
  throw UsageError(fmt::format("its arguments are{}, and those of rank 0 are{}; give all ranks the same; {}",
                               own, first, task_farm_advice));
}

/// A failure is put off until the ranks have met, so that one speaks for all.
Command prepare(char* const* arguments, const std::function<Command()>& parse, bool& is_help) {
  try {
    Command command = parse();
    hand_over_if_needed(command.needs, arguments);
    is_help = command.needs.place == Place::anywhere;
    return command;
  } catch (...) {
    return {[failure = std::current_exception()](const Communicator& /*world*/) {
      std::rethrow_exception(failure);
    }};
  }
}

}  // namespace

int run_program(const char* name, const char* memory_advice, char* const* arguments,
                const std::function<Command()>& parse) {
  std::optional<Launch> launch;
  // Every rank has the same failure, and the first speaks for all.
  const auto fail = [&](int status, const char* message, const char* advice = "") {
    if (!launch || launch->world().rank() == 0)
      print_message(std::string(name) + ": " + message + advice + "\n");
    if (launch) launch->end_failed(status);
    return status;
  };
  try {
    bool is_help = false;
    const Command command = prepare(arguments, parse, is_help);
    // Only the commands that can use a card can use ranks.
    const bool uses_ranks = command.needs.place == Place::card_if_any;
    if (!uses_ranks && !take_command_alone(name, arguments, is_help)) return 0;
    launch.emplace();
    leave_no_unfinished_files();
    const Communicator& ranks = launch->world();
    ranks.together([&] {
      check_same_command(arguments, ranks);
      check_place(name, command.needs, ranks);
      command.action(ranks);
    });
    return 0;
  } catch (const UsageError& error) {
    return fail(2, error.what());
  } catch (const std::bad_alloc&) {
    return fail(1, "out of memory; ", memory_advice);
  } catch (const std::exception& error) {
    return fail(1, error.what());
  }
}

}  // namespace komet::app
