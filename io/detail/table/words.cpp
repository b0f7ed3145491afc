#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <komet/io/detail/shell_word.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/table/words.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {

bool names_labels(std::string_view column) {
  constexpr auto nouns = std::to_array<std::string_view>(
      {"id",         "name",    "label",   "index",   "row",      "rowname", "unnamed0", "sample",
       "subject",    "site",    "plot",    "quadrat", "transect", "station", "feature",  "entrez",
       "otu",        "asv",     "species", "taxon",   "taxa",     "tax",     "gene",     "symbol",
       "transcript", "protein", "probe",   "snp",     "marker",   "variant"});
  const std::string name = to_lower(column);
  if (name.ends_with("_id") || name.ends_with(" id") || name.ends_with(".id")) return true;

  const std::string key = key_of(column);
  return std::ranges::any_of(
      std::to_array<std::string_view>({"", "id", "name", "no", "number"}), [&](std::string_view ending) {
        return key.ends_with(ending) &&
               std::ranges::count(nouns, std::string_view(key).substr(0, key.size() - ending.size())) > 0;
      });
}

bool names_annotation(std::string_view column) {
  constexpr auto words = std::to_array<std::string_view>(
      {"length", "genelength", "transcriptlength", "effectivelength", "efflength", "start", "end", "stop",
       "chr", "chrom", "chromosome", "position", "strand", "lat", "lon", "latitude", "longitude"});
  // A length may have its unit after it.
  return std::ranges::count(words, key_of(column.substr(0, column.find('(')))) > 0;
}

bool names_lineage(std::string_view name) {
  const std::size_t mark = name.find("__");
  return name.find(';') != std::string_view::npos || mark == 1 || (mark == 3 && name.starts_with("D_"));
}

bool names_taxon(std::string_view name) {
  if (names_lineage(name)) return true;
  const std::string key = key_of(name);
  return key == "unassigned" || key == "unclassified" || key == "unknown" || key == "other" ||
         key == "others";
}

bool names_total(std::string_view name, bool is_last) {
  constexpr std::size_t longest = 12;
  if (name.size() > longest) return false;
  const std::string key = key_of(name);
  // pandas calls its margins All, and ALL is a leukaemia.
  return key == "total" || key == "totals" || key == "grandtotal" ||
         (is_last && (name == "All" || key == "sum"));
}

std::string list_text(const std::vector<std::string>& names) {
  constexpr std::size_t most = 8;
  const std::size_t shown = names.size() > most ? most - 1 : names.size();
  std::string text;
  for (std::size_t place = 0; place < shown; ++place) {
    if (place > 0) text += place + 1 == names.size() ? " and " : ", ";
    text += excerpt(names[place]);
  }
  return shown == names.size() ? text : fmt::format("{} and {} more", text, names.size() - shown);
}

std::string option_text(std::string_view option, std::string_view value) {
  return fmt::format("{}{}{}", option, value.starts_with('-') ? '=' : ' ', shell_word(value));
}

bool can_be_typed(std::string_view name) {
  constexpr std::size_t longest = 1000;
  return !name.empty() && name.size() <= longest && !shell_word(name).starts_with('$');
}

}  // namespace komet::detail
