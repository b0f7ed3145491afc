#pragma once

#include <string>
#include <utility>

#include <komet/apps/program/needs.hpp>
#include <komet/metrics/kernels.hpp>

namespace komet::app {

/// The needs of a command line that runs or lists kernels.
inline Needs kernel_needs(Place place, std::string kernel = {}) {
  Needs needs{place, std::move(kernel)};
  for (const KernelInfo& own : available_kernels()) {
    needs.kernels.push_back({own.name, own.runs_ps ? "ccc,duo,ps" : "ccc,duo", own.description});
  }
  return needs;
}

}  // namespace komet::app
