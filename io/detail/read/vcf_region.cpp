#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/prepare/deferred_source.hpp>
#include <komet/io/detail/prepare/described_source.hpp>
#include <komet/io/detail/prepare/places.hpp>
#include <komet/io/detail/read/unique_ids.hpp>
#include <komet/io/detail/read/vcf.hpp>
#include <komet/io/detail/read/vcf_calls.hpp>
#include <komet/io/detail/read/vcf_index.hpp>
#include <komet/io/detail/read/vcf_region.hpp>
#include <komet/io/detail/read/vcf_tally.hpp>

namespace komet::detail {
namespace {

/// `labels` are those of all the file's variants, as it spells them.
std::map<Index, std::string> stand_ins_for_repeats(Labels labels) {
  const std::vector<std::string> spelled = labels.ids;
  std::vector<InputNote> unused;
  complete_labels(std::ssize(spelled), labels, unused);
  std::map<Index, std::string> ids;
  for (Index variant = 0; variant < std::ssize(spelled); ++variant) {
    if (labels.ids[variant] == spelled[variant]) continue;
    const std::string id = labels.ids[variant] == id_by_place(labels, variant) ? "." : labels.ids[variant];
    if (id != spelled[variant]) ids.emplace_hint(ids.end(), labels.records[variant], id);
  }
  return ids;
}

/// Passes over the whole file, but not over its genotypes.
VcfTally tally_records(const std::filesystem::path& path, const InputOptions& options) {
  const Index block_bytes_between_marks = std::max(File::open(path).size() >> 16, Index{4} << 10);
  VcfCalls calls(path, options, host_worker_count());
  VariantFile& file = calls.file();
  VcfTally tally;
  std::set<std::string> names;
  Labels labels;
  for (Index record = 0;; ++record) {
    const Bookmark place = file.bookmark();
    const Site* const site = file.next();
    if (site == nullptr) break;
    if (tally.contigs.empty() || tally.contigs.back().name != site->chromosome) {
      if (!names.emplace(site->chromosome).second) return {};
      tally.contigs.push_back({std::string(site->chromosome)});
    }
    VcfTally::Contig& contig = tally.contigs.back();
    // Whether a last line without an ending is whole is judged by the lines before it.
    if (site->position < contig.last_position || file.ends_within_line()) return {};
    if (contig.marks.empty() ||
        (place.offset - contig.marks.back().place.offset) >> 16 >= block_bytes_between_marks)
      contig.marks.push_back({place, record});
    contig.end = record + 1;
    contig.last_position = site->position;
    contig.variants += Index{calls.label(*site, record, labels)};
  }
  if (labels.ids.empty()) return {};
  tally.ids = stand_ins_for_repeats(std::move(labels));
  return tally;
}

/// The contigs to read. Unset if the filter would judge their names otherwise once the others are gone, or if
/// it has an objection to make.
std::optional<std::set<std::string>> contigs_to_read(const VcfTally& tally, const Filters& filters) try {
  std::vector<std::string> names;
  for (const VcfTally::Contig& contig : tally.contigs) {
    if (contig.variants > 0) names.push_back(contig.name);
  }
  const std::set<std::string> chosen = choose_chromosomes(names, filters.chromosomes);
  // Another input may show that 23 to 26 are autosomes.
  names.emplace_back("27");
  std::set<std::string> read = choose_chromosomes(names, filters.chromosomes);
  read.erase("27");
  read.insert(chosen.begin(), chosen.end());
  if ((filters.from_bp || filters.to_bp) && read.size() > 1) return std::nullopt;
  if (choose_chromosomes({read.begin(), read.end()}, filters.chromosomes) != chosen) return std::nullopt;
  return read;
} catch (const UsageError&) {
  return std::nullopt;
}

class RegionReader {
 public:
  RegionReader(const std::filesystem::path& path, const InputOptions& options, const VcfTally& tally)
      : calls(path, options),
        path_(path),
        tally_(tally),
        from_(options.filters.from_bp.value_or(0)),
        to_(options.filters.to_bp.value_or(std::numeric_limits<Index>::max())) {}

  void read(const VcfTally::Contig& contig) {
    if (from_ > contig.last_position) return;
    const VcfTally::Mark& start = from_ > 1 ? mark_before_region(contig) : contig.marks.front();
    calls.file().go_to(start.place);
    for (Index record = start.record; record < contig.end; ++record) {
      Site site = next_on(contig);
      if (site.position > to_) return;
      if (site.position < from_) continue;
      if (const auto other = tally_.ids.find(record); other != tally_.ids.end()) site.id = other->second;
      calls.add(site, record);
      ++records;
    }
  }

  VcfCalls calls;
  Index records = 0;  ///< In the region.
  bool index_fits = true;

 private:
  const Site& next_on(const VcfTally::Contig& contig) {
    const Site* const site = calls.file().next();
    if (site == nullptr || site->chromosome != contig.name) throw_changed(path_.native());
    return *site;
  }

  /// The file is known to be sorted, so one record shows whether the index has led past any of the region.
  const VcfTally::Mark& mark_before_region(const VcfTally::Contig& contig) {
    const Index number = calls.file().number_of(contig.name).value_or(&contig - tally_.contigs.data());
    if (const auto offset = VcfIndex(index_beside(path_)).offset_of(number, from_, contig.last_position)) {
      const auto after = std::ranges::partition_point(
          contig.marks, [&](const VcfTally::Mark& mark) { return mark.place.offset < *offset; });
      if (after - contig.marks.begin() <= 1) return contig.marks.front();
      calls.file().go_to(std::prev(after)->place);
      if (next_on(contig).position < from_) return *std::prev(after);
    }
    index_fits = false;
    return contig.marks.front();
  }

  const std::filesystem::path& path_;
  const VcfTally& tally_;
  Index from_;
  Index to_;
};

/// `--fdr` finds ancestry in all the variants, which are read only if it asks.
std::unique_ptr<CallSource> with_whole_file(std::unique_ptr<CallSource> region,
                                            const std::filesystem::path& path, InputOptions options) {
  const Index samples = region->sample_count();
  options.memory = std::max<Index>(options.memory - region->vector_count() * packed_size(samples), 1);
  options.filters = {.pass_only = options.filters.pass_only};
  options.with_labels = false;
  auto whole = std::make_shared<DeferredSource<CallWord>>(
      samples,
      [local = std::filesystem::absolute(path), options] { return read_vcf(local, options).source; });
  return std::make_unique<DescribedSource<CallWord>>(std::move(region), CallTraits(), nullptr,
                                                     std::move(whole));
}

}  // namespace

std::optional<Input<CallWord>> read_vcf_region(const std::filesystem::path& path,
                                               const InputOptions& options) {
  const Filters& filters = options.filters;
  // A list is matched with all the names of the input.
  if (filters.chromosomes.empty() || !filters.extract.empty() || !filters.exclude.empty())
    return std::nullopt;
  const std::filesystem::path index = index_beside(path);
  if (index.empty() || !HtsStream(File::open(path)).has_blocks()) return std::nullopt;

  const std::filesystem::path kept_at = tally_path(path, options);
  std::optional<VcfTally> tally = load_tally(kept_at);
  const bool is_new = !tally;
  const bool is_kept = !is_new || save_tally(tally.emplace(tally_records(path, options)), kept_at);
  const std::optional<std::set<std::string>> wanted = contigs_to_read(*tally, filters);
  if (tally->contigs.empty() || !wanted) return std::nullopt;

  RegionReader reader(path, options, *tally);
  Index on_others = 0;
  Index on_wanted = 0;
  for (const VcfTally::Contig& contig : tally->contigs) {
    const bool is_wanted = wanted->contains(contig.name);
    (is_wanted ? on_wanted : on_others) += contig.variants;
    if (is_wanted) reader.read(contig);
  }
  // Only the whole file can show whether that is a fault.
  if (reader.calls.lacks_all_reads()) return std::nullopt;

  const Index records = tally->contigs.back().end;
  Input<CallWord> input = reader.calls.finish(records);
  add_note(input.notes, "outside_region", records - reader.records, "record",
           "outside the region passed over: the notes on sites, calls and IDs leave them out");
  add_note(input.notes, "tallied_records", is_new ? records : 0, "record",
           is_kept
               ? "counted in a pass over the whole file, which later runs are spared"
               : "counted in a pass over the whole file; to spare later runs that, set XDG_CACHE_HOME to a "
                 "folder that you can write to");
  add_note(input.notes, "unfit_index", Index{!reader.index_fits}, "index",
           fmt::format("not used, since it does not fit the file: make {} again", index.native()));
  add_note(input.notes, "dropped_by_chr", on_others, "variant", "dropped by --chr");
  add_note(input.notes, "dropped_by_region", on_wanted - input.source->vector_count(), "variant",
           "dropped by --region");
  input.source = with_whole_file(std::move(input.source), path, options);
  return input;
}

}  // namespace komet::detail
