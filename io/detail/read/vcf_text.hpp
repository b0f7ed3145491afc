#pragma once

#include <memory>

#include <komet/io/detail/read/hts_stream.hpp>
#include <komet/io/detail/read/variant_file.hpp>

namespace komet::detail {

/// Takes from each line only the columns and keys that bear on a call. htslib's parser would index its header
/// anew for each contig or key that is not declared there, and give every sample the room of the longest.
/// `stream` must outlive the result.
std::unique_ptr<VariantFile> open_vcf_text(HtsStream& stream);

}  // namespace komet::detail
