#pragma once

#include <string>

#include <komet/metrics/detail/driver/kernel_list.hpp>

namespace komet::perf {

/// A size that fills the machine.
inline constexpr Index vectors = detail::runs_on_host ? 6000 : 32'768;
inline constexpr Index long_samples = detail::runs_on_host ? 16'384 : 65'536;

enum class Job : std::uint8_t {
  ccc,           ///< Complete calls: one product.
  ccc_streamed,  ///< The same, but read from host memory anew in each iteration.
  ccc_short,     ///< 1,024 samples, where the screen weighs most.
  ccc_scored,    ///< The same with a histogram, and a threshold that some pairs in a thousand pass.
  ccc_pruned,    ///< Tiles stop part-way. Only this job and `triples_pruned` skip any work.
  duo,           ///< Half the calls missing: four products.
  ps,
  ps_counts,  ///< Four values in five are zero.
  triples,    ///< CCC.
  triples_pruned,
  ps_triples,
};

/// Packing, product and screen, on random vectors that are already in the execution space's memory.
void register_job(const std::string& name, Job job, const detail::KernelEntry& kernel, Layout layout);

}  // namespace komet::perf
