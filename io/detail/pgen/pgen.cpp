#include <algorithm>
#include <atomic>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_ending.hpp>
#include <komet/io/detail/files/pieces.hpp>
#include <komet/io/detail/pgen/pgen_file.hpp>
#include <komet/io/detail/pgen/plink2_text.hpp>
#include <komet/io/detail/pgen/zstd_text.hpp>
#include <komet/io/detail/prepare/sieve.hpp>
#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/packed_calls.hpp>
#include <komet/io/detail/read/pgen.hpp>

namespace komet::detail {
namespace {

class PgenCalls final : public CallSource {
 public:
  PgenCalls(std::unique_ptr<PgenFile> file, std::vector<Index> records, Index samples)
      : file_(std::move(file)), records_(std::move(records)), samples_(samples) {}

  [[nodiscard]] Index vector_count() const override { return std::ssize(records_); }
  [[nodiscard]] Index sample_count() const override { return samples_; }

  void read(Range vectors, std::span<CallWord> block) const override {
    read_part(vectors, {0, vector_length<CallWord>(samples_)}, block);
  }

  void read_part(Range vectors, Range elements, std::span<CallWord> block) const override {
    run_in_pieces("komet::read_pgen", vectors, packed_size(samples_), [&](Range piece, int /*worker*/) {
      file_->read(std::span(records_).subspan(piece.begin, piece.size()), elements,
                  block.subspan((piece.begin - vectors.begin) * elements.size()));
    });
  }

 private:
  std::unique_ptr<PgenFile> file_;
  std::vector<Index> records_;
  Index samples_;
};

LineReader open_beside_pgen(const std::filesystem::path& path, const std::filesystem::path& pgen) {
  if (std::error_code failure; !std::filesystem::exists(path, failure) && !failure) {
    throw Error(
        fmt::format("{} is missing; {} needs a .pvar, .pvar.zst or .bim beside it, and a .psam or .fam",
                    path.native(), pgen.native()));
  }
  File file = File::open(path);
  return to_lower(path.extension().native()) == ".zst" ? zstd_lines(std::move(file))
                                                       : LineReader(std::move(file));
}

/// The records that the filters on labels will leave, so that a few variants of a biobank's file do not cost
/// a reading of all. A list in a pipe can be read only once, and is left to the filters themselves.
std::vector<Index> records_to_be_kept(Labels labels, InputOptions options) {
  std::error_code unreadable;
  for (std::filesystem::path* list : {&options.filters.extract, &options.filters.exclude}) {
    if (!std::filesystem::is_regular_file(*list, unreadable)) list->clear();
  }
  std::vector<InputNote> unused;
  Sieve variants(std::ssize(labels.records), "", "", unused);
  try {
    sift_by_labels(options, "", labels, variants, unused);
  } catch (const Error&) {
    return {};  // The filters will say why, unless another input has what they ask for.
  }
  variants.left().cut(labels.records);
  return std::move(labels.records);
}

/// This process's share of the records whose dosages are counted. The first of the crew lists them for all.
std::vector<Index> own_records_with_dosages(const PgenFile& file, Index count, const Labels& labels,
                                            const InputOptions& options, const Crew& crew) {
  const auto has_dosages = [&](Index record) { return file.has_dosages(record); };
  std::vector<Index> kept;
  if (std::ranges::any_of(labels.records, has_dosages))
    kept = options.filters == Filters() ? labels.records : records_to_be_kept(labels, options);
  Subset all(count, {0, kept.empty() ? 0 : count},
             [&](Index record) { return has_dosages(record) && std::ranges::binary_search(kept, record); });
  all.follow_first(crew);
  std::vector<Index> own;
  all.for_each(crew.own_share(all.size()), [&](Index /*place*/, Index record) { own.push_back(record); });
  return own;
}

void note_dosages(const PgenFile& file, std::span<const Index> records, Index samples,
                  const InputOptions& options, Input<CallWord>& input, const Crew& crew) {
  std::atomic<Index> called = 0;
  std::atomic<Index> missing = 0;
  crew.read_in_shares([&] {
    run_in_pieces("komet::count_dosages", {0, std::ssize(records)}, packed_size(samples),
                  [&](Range piece, int /*worker*/) {
                    const DosageCounts counts =
                        file.count_dosages(records.subspan(piece.begin, piece.size()));
                    called += counts.called;
                    missing += counts.missing;
                  });
  });
  const std::optional<double> threshold = options.hard_call_threshold;
  add_note(input.notes, "called_dosages", crew.total(called), "dosage",
           threshold ? fmt::format("within {} of a whole number read as that call", *threshold)
                     : "read as the hard call that the .pgen stores");
  add_note(input.notes, "uncertain_dosages", crew.total(missing), "dosage",
           threshold ? fmt::format("further than {} from a whole number read as missing", *threshold)
                     : "with no hard call read as missing (see --hard-call-threshold)");
}

void note_calls_without_alt(const PgenFile& file, std::span<const Index> records, Index samples,
                            std::vector<InputNote>& notes, const Crew& crew) {
  std::vector<CallWord> words(vector_length<CallWord>(samples));
  const Range own = crew.own_share(std::ssize(records));
  Index variants = 0;
  crew.read_in_shares([&] {
    variants = std::ranges::count_if(records.subspan(own.begin, own.size()), [&](Index record) {
      file.read({&record, 1}, {0, std::ssize(words)}, words);
      return std::ranges::any_of(words, [](CallWord word) { return (word & call_bits) != 0; });
    });
  });
  add_note(notes, "called_unnamed_alleles", crew.total(variants), "variant",
           "kept with calls of allele 1 where ALT is '.'");
}

}  // namespace

Input<CallWord> read_pgen(const std::filesystem::path& path, const InputOptions& options, const Crew& crew) {
  if (path == "-")
    throw UsageError("a .pgen needs its .pvar and .psam, so it cannot be standard input; give its path");
  File::open(path);  // If it is absent, its companions are not the fault to name.
  LineReader pvar = open_beside_pgen(pvar_of(path), path);
  LineReader psam = open_beside_pgen(psam_of(path), path);

  Input<CallWord> input;
  PvarRecords records = read_pvar(pvar, options.filters.pass_only,
                                  needs_labels(options) ? &input.labels : nullptr, input.notes);
  Family family = read_psam(psam, needs_sample_names(options));
  note_lack_of_ending(family.lacks_ending, ".psam", input.notes);
  auto file = std::make_unique<PgenFile>(path, ListedCount{records.size, pvar.name()},
                                         ListedCount{family.size, psam.name()}, options.hard_call_threshold);
  for (const Index record : records.kept) {
    if (!file->is_multiallelic(record)) continue;
    throw Error(
        fmt::format("{}: record {} has calls of more than two alleles, but {} gives it two; one is damaged, "
                    "or they do not belong together; fetch or write them again",
                    path.native(), record + 1, pvar.name()));
  }

  if (options.with_labels || !crew.is_first()) {
    crew.check_sizes(records.size, family.size);
    note_dosages(*file, own_records_with_dosages(*file, records.size, input.labels, options, crew),
                 family.size, options, input, crew);
    note_calls_without_alt(*file, records.unnamed, family.size, input.notes, crew);
  }
  family.move_to(input);
  input.record_count = records.size;
  input.source = std::make_unique<PgenCalls>(std::move(file), std::move(records.kept), family.size);
  return input;
}

}  // namespace komet::detail
