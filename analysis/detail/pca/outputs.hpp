#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>

#include <komet/analysis/pca_settings.hpp>
#include <komet/io/detail/names/sample_sheet.hpp>
#include <komet/io/detail/output/text_output.hpp>

namespace komet::detail {

// PLINK 2's two files. The column FID is left out if there are no `families`.
void write_eigenvalues(const PrincipalComponents& components, TextOutput output);
void write_eigenvectors(const PrincipalComponents& components, const std::vector<std::string>& families,
                        const std::vector<std::string>& names, TextOutput output);

/// An SVG file of the first two components, which there must be. `groups` may be empty.
std::string scatter_plot(const PrincipalComponents& components, const std::vector<std::string>& names,
                         const SampleGroups& groups);

/// `3.4%`: a component's share of the sum of all the eigenvalues.
inline std::string share_text(const PrincipalComponents& components, Index component) {
  return fmt::format("{:.1f}%", 100 * components.share(component));
}

}  // namespace komet::detail
