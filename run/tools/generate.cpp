#include <algorithm>
#include <string>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include <komet/core/block_source.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/synthetic/workloads.hpp>
#include <komet/run/tools/generate.hpp>

namespace komet {
namespace {

using detail::Workload;

Workload find_workload(const std::string& name) {
  std::string names;
  for (const Workload& workload : detail::standard_workloads()) {
    if (workload.name == name) return workload;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", workload.name);
  }
  throw UsageError(fmt::format("there is no workload '{}'; choose from {}", name, names));
}

std::vector<Workload> choose_workloads(const GenerateRequest& request) {
  std::vector<Workload> workloads;
  for (const std::string& name : request.names) {
    if (std::ranges::count(workloads, name, &Workload::name) > 0) continue;
    Workload& workload = workloads.emplace_back(find_workload(name));
    workload.vectors = request.vectors.value_or(workload.vectors);
    workload.samples = request.samples.value_or(workload.samples);
    workload.missing = request.missing.value_or(workload.missing);
    if (request.seed) workload.seed = *request.seed;
    const bool is_share = workload.missing >= 0 && workload.missing < 1;
    if (workload.vectors < 1 || workload.samples < 1 || !is_share)
      throw UsageError("give --vectors and --samples of 1 or more, and a --missing from 0 to below 1");
  }
  return workloads;
}

void make_folders(const std::filesystem::path& folder) {
  std::filesystem::path path;
  for (const std::filesystem::path& part : folder) {
    std::error_code failure;
    path /= part;
    if (std::filesystem::create_directory(path, failure)) detail::make_durable(path / "..");
    if (failure) detail::throw_file_error("create the folder", folder.native(), failure.value());
  }
}

}  // namespace

std::vector<std::string> workload_names() {
  std::vector<std::string> names;
  for (const Workload& workload : detail::standard_workloads()) names.emplace_back(workload.name);
  return names;
}

std::vector<GeneratedInput> generate_inputs(const GenerateRequest& request) {
  const std::vector<Workload> workloads = choose_workloads(request);
  make_folders(request.folder);
  detail::OutputFiles outputs;
  std::vector<GeneratedInput> written;
  written.reserve(workloads.size());
  for (const Workload& workload : workloads) {
    written.push_back({write_workload(workload, request.folder, outputs), workload.holds_genotypes(),
                       workload.vectors, workload.samples});
  }
  outputs.commit();
  return written;
}

}  // namespace komet
