#include <komet/core/error.hpp>
#include <komet/io/detail/read/pgen.hpp>

namespace komet::detail {

Input<CallWord> read_pgen(const std::filesystem::path& path, const InputOptions& /*options*/,
                          const Crew& /*crew*/) {
  throw Error(path.native() +
              ": this build of Komet has no pgenlib, so it cannot read a .pgen; configure it with "
              "-DKOMET_WITH_PGENLIB=ON, or convert the file with plink2 --make-bed");
}

}  // namespace komet::detail
