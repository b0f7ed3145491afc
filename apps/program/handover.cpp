#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <string_view>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <komet/apps/program/handover.hpp>
#include <komet/core/error.hpp>
#include <komet/core/machine.hpp>

namespace komet::app {
namespace {

/// It carries a `GpuSide` to the twin, a field a line.
constexpr const char* handover_variable = "KOMET_HANDOVER";

std::string text_of(const GpuSide& side) {
  std::string text =
      fmt::format("{}\n{}\n{}\n{}\n", side.card, side.obstacle, side.backend, side.kokkos_version);
  for (const ListedKernel& kernel : side.kernels) {
    text += fmt::format("{}\n{}\n{}\n", kernel.name, kernel.metrics, kernel.description);
  }
  return text;
}

bool is_gpu_required() {
  const char* const text = std::getenv("KOMET_REQUIRE_GPU");
  return text != nullptr && *text != '\0' && std::string_view(text) != "0";
}

/// Beside the running program, wherever that has been moved or linked to.
std::filesystem::path twin_path() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored) += "-cpu";
}

bool has_twin() {
  std::error_code ignored;
  const std::filesystem::path path = twin_path();
  return path.is_absolute() && std::filesystem::exists(path, ignored);
}

[[noreturn]] void become_twin(const GpuSide& side, char* const* arguments) {
  const std::filesystem::path path = twin_path();
  release_thread_binding();
  if (::setenv(handover_variable, text_of(side).c_str(), 1) == 0) ::execv(path.c_str(), arguments);
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("cannot start {}: {}; build or install it again", path.native(), cause));
}

void check_own_card() {
  const std::string obstacle = find_card().obstacle;
  if (obstacle.empty()) return;
  if (is_gpu_required()) {
    throw Error(fmt::format("KOMET_REQUIRE_GPU is set, and {}; unset it to run on the CPU", obstacle));
  }
  throw Error(
      fmt::format("{}, and there is no {} to run on the CPU; see docs/building.md for how to build it",
                  obstacle, twin_path().native()));
}

void check_kernel(const Needs& needs, const GpuSide& side) {
  if (needs.kernel.empty() || has_kernel(needs.kernels, needs.kernel)) return;
  if (has_kernel(side.kernels, needs.kernel)) {
    throw Error(fmt::format("--kernel {} needs a GPU, and {}; leave out --kernel to run on the CPU",
                            needs.kernel, side.obstacle));
  }
  std::vector<std::string> names;
  for (const ListedKernel& kernel : side.kernels) {
    if (!has_kernel(needs.kernels, kernel.name)) names.push_back(kernel.name);
  }
  for (const ListedKernel& kernel : needs.kernels) names.push_back(kernel.name);
  throw UsageError(
      fmt::format("--kernel {}: this build has no such kernel for this machine; choose one of {}",
                  needs.kernel, fmt::join(names, ", ")));
}

/// The two programs cut their work differently, so their ranks would wait for each other in vain.
void check_ranks_are_alike(const Communicator& ranks) {
  const Index on_cards = std::ranges::count(ranks.gather_all(this_build().needs_card ? 1 : 0), 1);
  if (on_cards == 0 || on_cards == ranks.size()) return;
  throw Error(
      fmt::format("only {} of the {} ranks can use a GPU, and komet info on a node says why it cannot; give "
                  "every rank a card, or set CUDA_VISIBLE_DEVICES= to run them all on CPUs",
                  on_cards, ranks.size()));
}

}  // namespace

bool has_kernel(const std::vector<ListedKernel>& kernels, const std::string& name) {
  return std::ranges::find(kernels, name, &ListedKernel::name) != kernels.end();
}

void hand_over_if_needed(const Needs& needs, char* const* arguments) {
  const Build build = this_build();
  if (!build.needs_card || needs.place == Place::anywhere || !has_twin()) return;
  GpuSide side{{}, {}, build.backend, build.kokkos_version, needs.kernels};
  if (needs.place == Place::host) become_twin(side, arguments);
  if (is_gpu_required()) return;
  if (!needs.kernel.empty() && !has_kernel(needs.kernels, needs.kernel)) become_twin(side, arguments);

  const Card card = find_card();
  side.card = card.name;
  side.obstacle = card.obstacle;
  if (card.name.empty() || needs.place == Place::both) become_twin(side, arguments);
}

std::optional<GpuSide> handed_over() {
  const char* const text = std::getenv(handover_variable);
  if (text == nullptr) return std::nullopt;
  std::istringstream lines(text);
  const auto read = [&](auto&... fields) { return (std::getline(lines, fields) && ...); };
  GpuSide side;
  read(side.card, side.obstacle, side.backend, side.kokkos_version);
  for (ListedKernel kernel; read(kernel.name, kernel.metrics, kernel.description);) {
    side.kernels.push_back(kernel);
  }
  return side;
}

void check_place(const char* program, const Needs& needs, const Communicator& ranks) {
  if (needs.place != Place::card_if_any) return;
  const std::optional<GpuSide> side = handed_over();
  if (side) check_kernel(needs, *side);
  check_own_card();
  check_ranks_are_alike(ranks);
  // Even with --quiet: the run may take a hundred times as long as was planned.
  if (side && !side->obstacle.empty() && ranks.rank() == 0) {
    std::fprintf(stderr, "%s: running on the CPU, since %s\n", program, side->obstacle.c_str());
  }
}

}  // namespace komet::app
