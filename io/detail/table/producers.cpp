#include <algorithm>
#include <array>

#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/table/producers.hpp>
#include <komet/io/detail/table/words.hpp>

namespace komet::detail {
namespace {

constexpr std::string_view one_sample =
    "its columns are measures of one sample; join the same column of every sample's file into one table";

/// The first that fits is taken. docs/input.md has the same list.
constexpr auto producers = std::to_array<Producer>({
    {.name = "a table of featureCounts",
     .header = "* chr start end strand length",
     .extras = Extras::text_before},
    {.name = "a text table in BED's layout",
     .header = "chr|chrom|chromosome|seqname* start|chromstart end|chromend|stop",
     .label = Producer::by_place,
     .extras = Extras::text_before},
    {.name = "a GCT table", .header = "name description"},
    {.name = "a GCT table", .header = "id name description", .label = 1},
    {.name = "a GEO data set", .header = "idref identifier"},
    {.name = "a GEO series matrix", .header = "idref"},
    {.name = "mothur's shared file", .header = "label group num*", .label = 1, .level = Level::first},
    {.name = "mothur's count table", .header = "representativesequence total"},
    {.name = "mothur's summary of taxa",
     .header = "taxlevel rankid taxon daughterlevels total",
     .label = 2,
     .level = Level::last},
    {.name = "QIIME 2's table of a bar plot", .header = "index", .extras = Extras::after_lineages},
    {.name = "a profile of MetaPhlAn's",
     .header = "cladename ncbitaxid|cladetaxid relativeabundance",
     .refusal = "it holds one sample; join all of them with merge_metaphlan_tables.py"},
    {.name = "a table of MetaPhlAn's",
     .header = "cladename ncbitaxid|cladetaxid",
     .nesting = Nesting::taxa,
     .counters = "UNCLASSIFIED|UNKNOWN"},
    {.name = "a table of MetaPhlAn's",
     .header = "cladename",
     .nesting = Nesting::taxa,
     .counters = "UNCLASSIFIED|UNKNOWN"},
    {.name = "a table of HUMAnN's",
     .header = "genefamily*|pathway*",
     .nesting = Nesting::strata,
     .counters = "UNMAPPED|READS_UNMAPPED|UNINTEGRATED*|UNGROUPED*"},
    {.name = "CoverM's sparse output",
     .header = "sample genome|contig relativeabundance|mean|trimmedmean|readcount|rpkm|tpm",
     .refusal = "it has a row for each sample of each genome; write it with --output-format dense"},
    {.name = "a table of CoverM's",
     .header = "genome|contig",
     .counters = "unmapped",
     .measures =
         " Relative Abundance (%)| Mean| Trimmed Mean| RPKM| TPM| Read Count| Reads per base| Covered Bases|"
         " Covered Fraction| Variance| Length| ANI"},
    {.name = "MetaBAT's table of depths",
     .header = "contigname contiglen totalavgdepth",
     .measures = "|-var"},
    {.name = "a file of Bracken's",
     .header = "name taxonomyid taxonomylvl krakenassignedreads",
     .refusal = one_sample},
    {.name = "a table of Bracken's", .header = "name taxonomyid taxonomylvl", .measures = "_num|_frac"},
    {.name = "a file of STAR's", .header = "* unstranded", .refusal = one_sample},
    {.name = "Kraken's combined report", .header = "perc totall totlvl", .refusal = kraken_advice},
    {.name = "a file of Salmon's", .header = "name length effectivelength tpm", .refusal = one_sample},
    {.name = "a file of kallisto's", .header = "targetid length efflength estcounts", .refusal = one_sample},
    {.name = "a file of RSEM's", .header = "* * length effectivelength expectedcount", .refusal = one_sample},
    {.name = "a file of STAR's", .header = "geneid genename genetype unstranded", .refusal = one_sample},
});

/// Old releases of HTSeq wrote no underscores, and R puts an X before them.
constexpr std::string_view common_counters =
    "__no_feature|__ambiguous|__too_low_aQual|__not_aligned|__alignment_not_unique|"
    "no_feature|too_low_aQual|not_aligned|alignment_not_unique|"
    "N_unmapped|N_multimapping|N_noFeature|N_ambiguous";

bool matches(std::string_view text, std::string_view alternatives) {
  while (!alternatives.empty()) {
    const std::string_view word = take_until('|', alternatives);
    if (word.ends_with('*') ? text.starts_with(word.substr(0, word.size() - 1)) : text == word) return true;
  }
  return false;
}

constexpr std::size_t longest_header = 6;

}  // namespace

std::vector<std::string_view> split(std::string_view list, char separator) {
  std::vector<std::string_view> words;
  while (!list.empty()) words.push_back(take_until(separator, list));
  return words;
}

Index Producer::header_size() const { return std::ssize(split(header, ' ')); }

const Producer* find_producer(std::span<const std::string> names) {
  const auto found = std::ranges::find_if(producers, [&](const Producer& producer) {
    const std::vector<std::string_view> keys = split(producer.header, ' ');
    return names.size() >= keys.size() && std::ranges::equal(names.first(keys.size()), keys, matches, key_of);
  });
  return found == producers.end() ? nullptr : &*found;
}

const Producer* find_producer(const CsvRow& row) {
  std::vector<std::string> names;
  while (names.size() < longest_header && std::ssize(names) < row.size())
    names.emplace_back(row[std::ssize(names)]);
  const Producer* producer = find_producer(names);
  // A single word could as well be the label of a row of data.
  return producer != nullptr && producer->header_size() > 1 ? producer : nullptr;
}

bool is_counter(std::string_view label, const Producer* producer, bool follows_counter) {
  if (producer != nullptr && matches(label, producer->counters)) return true;
  if (label.find('_') == std::string_view::npos) return follows_counter && label == "ambiguous";
  return matches(label.substr(label.starts_with("X__") ? 1 : 0), common_counters);
}

}  // namespace komet::detail
