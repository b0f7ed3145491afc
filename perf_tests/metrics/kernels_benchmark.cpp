// Every kernel in the list, in both layouts.

#include <algorithm>

#include "benchmarks.hpp"
#include "metrics/jobs.hpp"

namespace komet::perf {

void register_kernels() {
  const std::vector<detail::KernelEntry> kernels = detail::kernel_list();
  for (const detail::KernelEntry& kernel : kernels) {
    for (const Layout layout : {Layout::soa, Layout::aos}) {
      const std::string suffix = "/" + kernel.name + "/" + std::string(name_of(layout));
      register_job("ccc" + suffix, Job::ccc, kernel, layout);
      register_job("ccc_short" + suffix, Job::ccc_short, kernel, layout);
      register_job("duo" + suffix, Job::duo, kernel, layout);
      if (kernel.minima) register_job("ps" + suffix, Job::ps, kernel, layout);
    }
    register_job("triples/" + kernel.name, Job::triples, kernel, kernel.best_layout);
  }

  const auto register_on = [](const detail::KernelEntry& kernel, const std::string& name, Job job) {
    register_job(name + "/" + kernel.name, job, kernel, kernel.best_layout);
  };
  register_on(kernels[0], "ccc_scored", Job::ccc_scored);
  register_on(kernels[0], "ccc_streamed", Job::ccc_streamed);
  register_on(kernels[0], "ccc_pruned", Job::ccc_pruned);
  register_on(kernels[0], "triples_pruned", Job::triples_pruned);
  const auto for_ps = std::ranges::find_if(kernels, [](const auto& kernel) { return bool{kernel.minima}; });
  register_on(*for_ps, "ps_counts", Job::ps_counts);
  register_on(*for_ps, "ps_triples", Job::ps_triples);
}

}  // namespace komet::perf
