#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <optional>

#include <komet/apps/commands.hpp>
#include <komet/apps/help_text.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/core/error.hpp>
#include <komet/io/output/unfinished_file.hpp>

namespace {

/// Ends by the same signal, so that a shell or a scheduler sees why.
void clean_up_and_end(int signal) {
  komet::detail::remove_unfinished_files();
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
  std::atexit(komet::detail::remove_unfinished_files);
}

komet::app::Action parse_command_line(int count, const char* const* arguments) {
  komet::app::Program program("Komet finds the similar pairs and triples in a large set of vectors.",
                              komet::app::help::komet);
  add_similarity_commands(program);
  add_view_command(program);
  add_network_command(program);
  add_carriers_command(program);
  add_report_command(program);
  add_comet_command(program);
  add_convert_command(program);
  add_plan_command(program);
  add_generate_command(program);
  add_info_command(program);
  return program.parse(count, arguments);
}

}  // namespace

int main(int argc, char** argv) {
  std::optional<komet::detail::Launch> launch;
  // Every rank has the same failure, and the first speaks for all.
  const auto fail = [&](const char* message, int status) {
    if (!launch || launch->world().rank() == 0) std::fprintf(stderr, "komet: %s\n", message);
    if (launch) launch->end_failed(status);
    return status;
  };
  try {
    launch.emplace();
    leave_no_unfinished_files();
    launch->world().ranks().together([&] { parse_command_line(argc, argv)(*launch); });
    return 0;
  } catch (const komet::UsageError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory; set a smaller --memory, or keep fewer rows with --top", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}
