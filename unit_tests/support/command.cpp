#include "support/command.hpp"

#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/test_data.hpp"

namespace komet::test {

std::string Shell::line_for(const std::string& script) const {
  return fmt::format("cd '{}' && PATH='{}':\"$PATH\" && exec </dev/null >'{}' 2>'{}' && {}",
                     folder.path().native(),
                     configured_path("KOMET_COMMAND", KOMET_COMMAND).parent_path().native(),
                     (streams_ / "out").native(), (streams_ / "error").native(), script);
}

Result Shell::result_of(int status) const {
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams_.read("out"),
          streams_.read("error")};
}

Result Shell::run(const std::string& script) const {
  return result_of(std::system(line_for("( " + script + "\n)").c_str()));
}

Result Shell::interrupt(const std::string& command, int signal, const std::function<bool()>& is_time) const {
  std::array<std::string, 3> words{"sh", "-c", line_for("exec " + command)};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  pid_t child = 0;
  if (::posix_spawnp(&child, "sh", nullptr, nullptr, arguments.data(), environ) != 0) {
    throw std::runtime_error("cannot start " + command);
  }
  int status = 0;
  for (bool is_sent = false; ::waitpid(child, &status, is_sent ? 0 : WNOHANG) == 0;) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    is_sent = is_time() && ::kill(child, signal) == 0;
  }
  return result_of(status);
}

std::string Shell::output(const std::string& script) const {
  const Result result = run(script);
  if (result.status != 0) {
    throw std::runtime_error(fmt::format("{} ended with status {}: {}", script, result.status, result.error));
  }
  return result.out;
}

std::string Shell::expect_failure(const std::string& script, int status, const std::string& words) const {
  const Result result = run(script);
  EXPECT_EQ(result.status, status) << script;
  EXPECT_EQ(result.out, "") << script;
  EXPECT_THAT(result.error, testing::HasSubstr(words));
  return result.error;
}

std::set<std::string> Shell::file_names() const {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    names.insert(entry.path().filename());
  }
  return names;
}

std::vector<Row> rows_of(const std::string& text) {
  std::istringstream lines(text);
  std::string header;
  std::getline(lines, header);
  std::vector<Row> rows;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream names(header);
    std::istringstream cells(line);
    Row& row = rows.emplace_back();
    for (std::string name; std::getline(names, name, '\t');) std::getline(cells, row[name], '\t');
  }
  return rows;
}

}  // namespace komet::test
