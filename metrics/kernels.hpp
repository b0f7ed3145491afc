#pragma once

#include <string>
#include <vector>

namespace komet {

struct KernelInfo {
  std::string name;
  std::string description;
  bool runs_ps = false;  ///< Every kernel runs the metrics that read calls.
};

/// The kernels that this build can run on this machine, the default first.
std::vector<KernelInfo> available_kernels();

}  // namespace komet
