#include <system_error>
#include <vector>

#include <htslib/bgzf.h>

#include <komet/io/detail/read/vcf_index.hpp>

namespace komet::detail {
namespace {

/// By its checksums and its end marker. htslib 1.16 corrupts the heap if an index ends while it is being
/// parsed.
bool is_whole_index(const std::filesystem::path& local) {
  const std::unique_ptr<BGZF, decltype(&bgzf_close)> file(bgzf_open(local.c_str(), "r"), bgzf_close);
  if (!file || bgzf_compression(file.get()) != bgzf || bgzf_check_EOF(file.get()) != 1) return false;
  std::vector<char> bytes(BGZF_MAX_BLOCK_SIZE);
  Index count = 1;
  while (count > 0) count = bgzf_read(file.get(), bytes.data(), bytes.size());
  return count == 0 && file->errcode == 0;
}

/// htslib would fetch a name that looks like a URL, which an absolute path never does.
hts_idx_t* load_local_index(const std::filesystem::path& path) {
  const std::filesystem::path local = std::filesystem::absolute(path);
  return is_whole_index(local) ? hts_idx_load2(local.c_str(), local.c_str()) : nullptr;
}

}  // namespace

std::filesystem::path index_beside(const std::filesystem::path& vcf) {
  std::error_code absent;
  if (vcf == "-" || !std::filesystem::is_regular_file(vcf, absent)) return {};
  for (const char* const extension : {".csi", ".tbi"}) {
    std::filesystem::path index = vcf.native() + extension;
    if (std::filesystem::is_regular_file(index, absent)) return index;
  }
  return {};
}

VcfIndex::VcfIndex(const std::filesystem::path& path) : index_(load_local_index(path), hts_idx_destroy) {}

std::optional<Index> VcfIndex::offset_of(Index contig, Index from, Index last) const {
  if (!index_ || contig < 0 || contig >= hts_idx_nseq(index_.get())) return std::nullopt;
  const std::unique_ptr<hts_itr_t, decltype(&hts_itr_destroy)> query(
      hts_itr_query(index_.get(), static_cast<int>(contig), from - 1, last, nullptr), hts_itr_destroy);
  if (!query || query->n_off == 0) return std::nullopt;
  return static_cast<Index>(query->off[0].u);
}

}  // namespace komet::detail
