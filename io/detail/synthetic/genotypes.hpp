#pragma once

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/synthetic/workloads.hpp>

namespace komet::detail {

/// Unrelated variants in Hardy-Weinberg proportions, except that the second and third of each group are
/// the variant before them with 1% of its calls drawn again.
void write_bed(const Workload& workload, File& file);

void write_bim(const Workload& workload, File& file);
void write_fam(const Workload& workload, File& file);

}  // namespace komet::detail
