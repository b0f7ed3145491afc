#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <system_error>
#include <vector>

#include <komet/comm/detail/launcher.hpp>
#include <komet/comm/launch.hpp>
#include <komet/core/error.hpp>

namespace komet {
namespace {

Turn meet_other_tasks(const std::string& job) {
  std::optional<Launch> launch;
  try {
    launch.emplace();
  } catch (const Error&) {
    return Turn::every_task;
  }
  const Communicator& ranks = launch->world();
  std::error_code removed;
  const auto own =
      static_cast<Index>(std::hash<std::string>()(std::filesystem::current_path(removed).native() + job));
  std::vector<Index> jobs;
  ranks.together([&] { jobs = ranks.gather_all(own); });
  return std::ranges::find(jobs, own) - jobs.begin() == ranks.rank() ? Turn::this_task : Turn::another_task;
}

}  // namespace

Turn take_job_alone(const std::string& job) {
  Turn turn = Turn::this_task;
  if (!job.empty() && detail::may_have_peers()) {
    // A script may have another use for its task's one start of MPI, and its peers may never come to this
    // line.
    const bool may_meet = detail::can_reach_peers() && detail::is_whole_task();
    turn = may_meet ? meet_other_tasks(job) : Turn::every_task;
  }
  if (turn == Turn::every_task && detail::least_launched_tasks() == 1) turn = Turn::this_task;
  detail::go_alone();
  return turn;
}

}  // namespace komet
