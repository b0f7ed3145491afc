#pragma once

// One function for each of CoMet's programs. A tool gets as many arguments as its usage names.

#include <komet/apps/comet/flags.hpp>
#include <komet/comm/detail/launch.hpp>
#include <komet/io/input.hpp>

namespace komet::app::comet {

void genomics_metric(const Flags& flags, const detail::Launch& launch);

void preprocess(Words arguments, InputOptions options);
void postprocess(Words arguments);
void line_labels(Words arguments);
void allele_labels(Words arguments);
void line_indices(Words arguments);

}  // namespace komet::app::comet
