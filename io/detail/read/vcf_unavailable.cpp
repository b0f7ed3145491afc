#include <komet/core/error.hpp>
#include <komet/io/detail/read/vcf.hpp>

namespace komet::detail {

Input<CallWord> read_vcf(const std::filesystem::path& path, const InputOptions& /*options*/) {
  throw Error(path.native() +
              ": this build of Komet has no htslib, so it cannot read VCF or BCF; configure it with "
              "-DKOMET_WITH_HTSLIB=ON, or convert the file with plink2 --make-bed");
}

}  // namespace komet::detail
