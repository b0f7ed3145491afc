#include <fmt/format.h>

#include <komet/analysis/detail/pca/outputs.hpp>
#include <komet/io/detail/output/tsv_cell.hpp>

namespace komet::detail {

void write_eigenvalues(const PrincipalComponents& components, TextOutput output) {
  for (const double value : components.values) output << fmt::format("{:.6g}\n", value);
  output.flush();
}

void write_eigenvectors(const PrincipalComponents& components, const std::vector<std::string>& families,
                        const std::vector<std::string>& names, TextOutput output) {
  const bool has_families = !families.empty();
  output << (has_families ? "#FID\tIID" : "#IID");
  for (std::size_t component = 1; component <= components.values.size(); ++component) {
    output << fmt::format("\tPC{}", component);
  }
  output << "\n";
  for (std::size_t point = 0; point < names.size(); ++point) {
    if (has_families) output << tsv_cell(families[point]) << "\t";
    output << tsv_cell(names[point]);
    for (std::size_t place = point; place < components.scores.size(); place += names.size()) {
      output << fmt::format("\t{:.6g}", components.scores[place]);
    }
    output << "\n";
  }
  output.flush();
}

}  // namespace komet::detail
