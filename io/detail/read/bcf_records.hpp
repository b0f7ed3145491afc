#pragma once

#include <memory>

#include <komet/io/detail/read/hts_stream.hpp>
#include <komet/io/detail/read/variant_file.hpp>

namespace komet::detail {

/// htslib reads the records. It allocates what a file claims to need, so the claims are checked first.
/// `stream` must outlive the result.
std::unique_ptr<VariantFile> open_bcf_records(HtsStream& stream);

}  // namespace komet::detail
