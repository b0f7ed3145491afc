#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_ending.hpp>
#include <komet/io/detail/prepare/subset_source.hpp>
#include <komet/io/detail/read/label_file.hpp>
#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/packed_calls.hpp>
#include <komet/io/detail/read/plink.hpp>
#include <komet/io/detail/read/plink_text.hpp>

namespace komet::detail {
namespace {

constexpr Index magic_bytes = 3;

/// PLINK's 00 (two of the .bim's column 5), 01 (missing), 10 (heterozygous) and 11 (two of column 6) are the
/// complements of their calls.
void recode(std::span<CallWord> words) {
  with_widest_vectors([words] {
    for (CallWord& word : words) word = ~word;
  });
}

void check_header(const File& bed) {
  std::array<unsigned char, magic_bytes> header{};
  if (bed.size() >= magic_bytes) bed.read_at(0, std::as_writable_bytes(std::span(header)));
  if (header[0] != 0x6C || header[1] != 0x1B || header[2] > 1) {
    throw Error(
        fmt::format("{}: not a PLINK 1 .bed file, which starts with the bytes 6c 1b 01; make one with "
                    "plink --make-bed, and do not compress it",
                    bed.name()));
  }
  if (header[2] == 0) {
    throw Error(
        fmt::format("{}: the layout is sample-major; convert it with plink --bfile STEM "
                    "--keep-allele-order --make-bed --out NEW",
                    bed.name()));
  }
}

LineReader open_companion(const std::filesystem::path& bed, std::string_view extension) {
  const std::filesystem::path path = companion_of(bed, extension);
  if (std::error_code failure; !std::filesystem::exists(path, failure) && !failure) {
    throw Error(
        fmt::format("{} is missing; {} needs its .bim and .fam beside it", path.native(), bed.native()));
  }
  return LineReader(File::open(path));
}

/// Whether the labels are those that `PlinkWriter` gives the rows of a table.
bool has_table_alleles(const Labels& labels) {
  return std::ranges::all_of(labels.alleles,
                             [](const auto& alleles) { return std::ranges::equal(alleles, table_alleles); });
}

/// Other tools rewrite a .bed without knowing of the file beside it. Each of the crew has the labels of its
/// share of the `variants`.
void read_record_numbers(const std::filesystem::path& path, Index variants, Input<CallWord>& input,
                         const Crew& crew) {
  const Range own = crew.own_share(variants);
  std::optional<Labels> found = read_label_file(path, variants, input.notes, own);
  if (!found) return;
  const auto holds_for_all = [&](bool holds) { return crew.total(Index{!holds}) == 0; };
  if (!holds_for_all(found->ids == input.labels.ids) && crew.is_first()) {
    throw Error(
        fmt::format("{}: its IDs are not those of the .bim, which has changed since komet convert; remove it",
                    path.native()));
  }
  if (!holds_for_all(found->records.empty() || found->records.back() == own.end - 1)) {
    input.labels.records = std::move(found->records);
    note_renumbered(variants, path, input.notes);
  }
  if (holds_for_all(found->positions.empty() && has_table_alleles(input.labels)))
    input.labels.alleles.clear();
}

/// Not if only some of the crew see record numbers beside the .bed.
bool shares_labels(const std::filesystem::path& bed, const Opening& opening) {
  if (!opening.may_share_labels || opening.crew.size() == 1) return false;
  std::error_code unreadable;
  return opening.crew.total(Index{std::filesystem::exists(row_labels_of(bed), unreadable)}) %
             opening.crew.size() ==
         0;
}

Labels read_label_share(const std::filesystem::path& bed, Range share) {
  Labels labels;
  LineReader bim = open_companion(bed, ".bim");
  read_variants(bim, &labels, share);
  labels.records.resize(share.size());
  std::iota(labels.records.begin(), labels.records.end(), share.begin);
  return labels;
}

/// The size of a .bed does not show that the .fam lacks up to three samples. Their calls would stand where a
/// writer pads each variant alike.
bool has_calls_in_padding(const File& bed, Index variants, Index samples) {
  constexpr Index most_probes = 256;
  const Index probes = samples % 4 == 0 ? 0 : std::min(variants, most_probes);
  std::byte first{};
  for (Index probe = 0; probe < probes; ++probe) {
    std::byte last{};
    const Index variant = probe * variants / probes;
    bed.read_at(magic_bytes + (variant + 1) * packed_size(samples) - 1, {&last, 1});
    last >>= 2 * (samples % 4);
    if (probe == 0) first = last;
    if (last != first) return true;
  }
  return false;
}

void check_for_lost_samples(const File& bed, Index variants, const Family& family, const std::string& fam,
                            std::vector<InputNote>& notes) {
  note_lack_of_ending(family.lacks_ending, ".fam", notes);
  if (!has_calls_in_padding(bed, variants, family.size)) return;
  if (family.lacks_ending) {
    throw Error(fmt::format(
        "{}: it stops within a line, and {} has calls beyond its {} samples, so it looks truncated; fetch or "
        "write it again",
        fam, bed.name(), family.size));
  }
  add_note(notes, "calls_in_padding", 1, ".bed",
           "has calls beyond the last sample of its .fam: check that the .fam has lost no line");
}

/// PLINK too counts the calls of an allele that the .bim does not name, though it exports them as missing.
void note_unnamed_alleles(const File& bed, Index count, Index samples, Index first_labelled,
                          Input<CallWord>& input, const Crew& crew) {
  const Index size = packed_size(samples);
  const auto lacking = [&](int allele) {
    Subset variants(
        count, {first_labelled, first_labelled + std::ssize(input.labels.alleles)},
        [&](Index variant) { return is_no_allele(input.labels.alleles[variant - first_labelled][allele]); });
    variants.unite(crew);
    return variants;
  };
  const Subset lack_low = lacking(0);
  const Subset lack_high = lacking(1);
  const Subset called(count, crew.own_share(count), [&](Index variant) {
    const bool lacks_low = lack_low.contains(variant);
    const bool lacks_high = lack_high.contains(variant);
    if (!lacks_low && !lacks_high) return false;
    std::vector<CallWord> words(vector_length<CallWord>(samples));
    bed.read_at(magic_bytes + variant * size, std::as_writable_bytes(std::span(words)).first(size));
    recode(words);
    pad(words.back(), samples);
    // Of the codes of `Call`, low and middle lack the upper bit, and middle and high have the lower one.
    return std::ranges::any_of(words, [&](CallWord word) {
      return (((lacks_low ? ~word >> 1 : 0) | (lacks_high ? word : 0)) & call_bits) != 0;
    });
  });
  add_note(input.notes, "called_unnamed_alleles", crew.total(called.size()), "variant",
           "kept with calls of an allele that the .bim gives as 0 or '.'");
}

/// Leaves the variants that are not `ignored`, under their record numbers.
void drop_ignored(const std::vector<Index>& ignored, Index memory, std::optional<Range>& label_share,
                  Input<CallWord>& input) {
  const Index variants = input.source->vector_count();
  Subset kept(variants, {0, variants},
              [&](Index variant) { return !std::ranges::binary_search(ignored, variant); });
  Labels& labels = input.labels;
  kept.cut(labels, label_share.value_or(Range()).begin);
  if (label_share) label_share = kept.places_of(*label_share);
  if (labels.records.empty() && !labels.ids.empty()) labels.records = kept.members();

  const Subset samples(input.source->sample_count());
  input.source =
      std::make_unique<SubsetSource<CallWord>>(std::move(input.source), std::move(kept), samples, memory);
}

}  // namespace

Input<CallWord> read_plink(const std::filesystem::path& path, const InputOptions& options, Opening& opening) {
  if (path == "-")
    throw UsageError("a .bed needs its .bim and .fam, so it cannot be standard input; give its path");
  auto bed = std::make_unique<File>(File::open(path));
  check_header(*bed);
  LineReader bim = open_companion(path, ".bim");
  LineReader fam = open_companion(path, ".fam");

  Input<CallWord> input;
  const bool shares = shares_labels(path, opening);
  const Variants listed = read_variants(bim, needs_labels(options) && !shares ? &input.labels : nullptr);
  const Index variants = listed.size;
  Family family =
      options.samples ? Family{.size = *options.samples} : read_family(fam, needs_sample_names(options));
  const Index samples = family.size;
  if (const Index expected = magic_bytes + variants * packed_size(samples); bed->size() != expected) {
    throw Error(
        fmt::format("{}: {} bytes expected and {} found ({} variants, {} samples); the file is truncated, "
                    "or {} and {} are, or do not belong to it; fetch or write all three again",
                    bed->name(), expected, bed->size(), variants, samples, bim.name(), fam.name()));
  }

  note_ignored(std::ssize(listed.ignored), variants, bim.name(), input.notes);
  note_lack_of_ending(listed.lacks_ending, ".bim", input.notes);
  check_for_lost_samples(*bed, variants, family, fam.name(), input.notes);
  opening.crew.check_sizes(variants, samples);
  if (shares) {
    input.labels = read_label_share(path, opening.label_share.emplace(opening.crew.own_share(variants)));
    read_record_numbers(row_labels_of(path), variants, input, opening.crew);
  } else if (needs_labels(options)) {
    read_record_numbers(row_labels_of(path), variants, input, Crew());
  }
  note_unnamed_alleles(*bed, variants, samples, opening.label_share.value_or(Range()).begin, input,
                       opening.crew);
  family.move_to(input);
  input.record_count = variants;
  input.source = read_packed_calls(std::move(bed), {magic_bytes, variants, samples, recode});
  if (!listed.ignored.empty()) drop_ignored(listed.ignored, options.memory, opening.label_share, input);
  return input;
}

}  // namespace komet::detail
