#include <optional>
#include <utility>

#include <komet/io/detail/read/vcf.hpp>
#include <komet/io/detail/read/vcf_calls.hpp>
#include <komet/io/detail/read/vcf_pieces.hpp>
#include <komet/io/detail/read/vcf_region.hpp>

namespace komet::detail {

Input<CallWord> read_vcf(const std::filesystem::path& path, const InputOptions& options) {
  if (std::optional<Input<CallWord>> region = read_vcf_region(path, options)) return *std::move(region);
  if (std::optional<Input<CallWord>> whole = read_vcf_in_pieces(path, options)) return *std::move(whole);
  VcfCalls calls(path, options);
  Index records = 0;
  while (const Site* const site = calls.file().next()) calls.add(*site, records++);
  calls.check_usable();
  return calls.finish(records);
}

}  // namespace komet::detail
