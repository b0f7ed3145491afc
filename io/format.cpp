#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/read/mtx.hpp>
#include <komet/io/detail/read/plink_text.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/input.hpp>

namespace komet {
namespace {

/// No `--format` would help with the files that are most often given by mistake.
std::string_view way_to_read(const std::filesystem::path& path, std::string_view extension) {
  std::error_code absent;
  if (extension == "bim" || extension == "fam" || std::filesystem::exists(path.native() + ".bed", absent)) {
    return "name the .bed file itself";
  }
  if (extension == "pvar" || extension == "psam" || path.stem().extension() == ".pvar" ||
      std::filesystem::exists(path.native() + ".pgen", absent)) {
    return "name the .pgen file itself";
  }
  if (extension == "tfam") return "name the .tped file itself";
  if (extension == "ped" || extension == "bgen") {
    return "convert it to a .bed with PLINK's --make-bed";
  }
  if (extension == "xlsx" || extension == "xls" || extension == "ods") return "save the sheet as .csv";
  if (std::filesystem::is_directory(path, absent)) return "name a file, or a 10x folder that has one .mtx";
  return "give --format bed, pgen, vcf, bcf, tped, csv, tsv, npy, mtx, h5, biom, h5ad or comet";
}

/// The genome browsers' BED is text, and has nothing in common with PLINK's but the extension.
bool is_text_bed(const std::filesystem::path& path, bool is_gzipped) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;
  if (std::filesystem::exists(detail::companion_of(path, ".bim"), absent)) return false;
  if (is_gzipped) return true;

  const detail::File file = detail::File::open(path);
  std::string start(std::min<Index>(file.size(), 64), '\0');
  file.read_at(0, std::as_writable_bytes(std::span(start)));
  const auto is_binary = [](unsigned char letter) {
    return letter < '\t' || (letter > '\r' && letter < ' ');
  };
  return !start.empty() && std::ranges::none_of(start, is_binary);
}

}  // namespace

std::optional<Format> parse_format(std::string_view name) {
  constexpr auto formats = std::to_array<std::pair<std::string_view, Format>>({
      {"bed", Format::bed},
      {"pgen", Format::pgen},
      {"vcf", Format::vcf},
      {"bcf", Format::bcf},
      {"csv", Format::csv},
      {"tsv", Format::tsv},
      {"npy", Format::npy},
      {"tped", Format::tped},
      {"comet", Format::comet},
      {"mtx", Format::mtx},
      {"h5", Format::h5},
      {"biom", Format::biom},
      {"h5ad", Format::h5ad},
  });
  for (const auto& [known, format] : formats) {
    if (name == known) return format;
  }
  return std::nullopt;
}

Format format_of(const std::filesystem::path& path) {
  std::error_code absent;
  if (std::filesystem::is_directory(path, absent) && !detail::find_mtx_files(path).matrix.empty())
    return Format::mtx;
  std::filesystem::path name = to_lower(path.filename().native());
  const bool is_gzipped = name.extension() == ".gz" || name.extension() == ".bgz";
  if (is_gzipped) name = name.stem();

  const std::string extension = name.has_extension() ? name.extension().native().substr(1) : "";
  constexpr auto tables = std::to_array<std::string_view>(
      {"txt", "tab", "gct", "soft", "shared", "relabund", "count_table", "summary"});
  if (std::ranges::count(tables, extension) > 0) return Format::tsv;
  if (extension == "bed" && is_text_bed(path, is_gzipped)) return Format::tsv;
  if (extension == "bin") return Format::comet;
  if (const std::optional<Format> format = parse_format(extension)) return *format;
  throw UsageError(fmt::format("cannot tell the format of {} by name; {}",
                               path == "-" ? "standard input" : path.native(), way_to_read(path, extension)));
}

}  // namespace komet
