#include <array>
#include <string>

#include <komet/io/detail/synthetic/genotypes.hpp>
#include <komet/io/detail/synthetic/table.hpp>
#include <komet/io/detail/synthetic/workloads.hpp>

namespace komet::detail {

std::span<const Workload> standard_workloads() {
  using enum Distribution;
  static constexpr std::array workloads{
      Workload{"example", common_variants, 8'000, 4'096, 0, 8},
      Workload{"array", common_variants, 12'000, 16'384, 0, 0},
      Workload{"array_missing", common_variants, 12'000, 16'384, 0.01, 1},
      Workload{"sequencing", rare_variants, 40'000, 16'384, 0, 2},
      Workload{"triples", common_variants, 800, 4'096, 0, 3},
      Workload{"triples_missing", common_variants, 800, 4'096, 0.01, 4},
      Workload{"triples_many", common_variants, 2'400, 4'096, 0, 5},
      Workload{"expression", real_values, 12'000, 2'048, 0, 6},
      Workload{"counts", sparse_counts, 12'000, 2'048, 0, 7},
  };
  return workloads;
}

std::filesystem::path write_workload(const Workload& workload, const std::filesystem::path& folder,
                                     OutputFiles& outputs) {
  const std::string stem = folder / workload.name;
  if (!workload.holds_genotypes()) {
    write_npy(workload, outputs.add(stem + ".npy").file());
    return stem + ".npy";
  }
  write_bed(workload, outputs.add(stem + ".bed").file());
  write_bim(workload, outputs.add(stem + ".bim").file());
  write_fam(workload, outputs.add(stem + ".fam").file());
  return stem + ".bed";
}

}  // namespace komet::detail
