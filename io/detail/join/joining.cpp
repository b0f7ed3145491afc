#include <algorithm>
#include <array>
#include <iterator>
#include <memory>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/join/cohort.hpp>
#include <komet/io/detail/join/joined_source.hpp>
#include <komet/io/detail/join/joining.hpp>
#include <komet/io/detail/join/note_sums.hpp>
#include <komet/io/detail/join/reordering.hpp>
#include <komet/io/detail/limits.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/read/labelling.hpp>

namespace komet::detail {
namespace {

/// Adds the labels of these `vectors`. Where only some files have a list, the others' vectors are unnamed or
/// unplaced in it.
void append_labels(Labels& all, Labels& next, Range vectors) {
  const auto append = [&]<class Entry>(std::vector<Entry>& list, std::vector<Entry>& more,
                                       const Entry& none) {
    if (list.empty() && more.empty()) return;
    list.resize(vectors.begin, none);
    list.insert(list.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
    list.resize(vectors.end, none);
  };
  append(all.records, next.records, Index{0});
  append(all.ids, next.ids, std::string());
  append(all.chromosomes, next.chromosomes, std::string("0"));
  append(all.positions, next.positions, Index{0});
  append(all.alleles, next.alleles, std::array<std::string, 2>{"0", "1"});
}

/// Numbers a file's records after the `earlier` ones, and gives the count of all so far.
template <VectorElement Element>
Index number_after(Index earlier, Input<Element>& part) {
  std::vector<Index>& records = part.labels.records;
  if (records.empty()) {
    records.resize(part.source->vector_count());
    std::iota(records.begin(), records.end(), 0);
  }
  // Parts that were converted from one file have its numbers, which follow on already.
  if (std::ranges::count(part.notes, "renumbered_vectors", &InputNote::key) > 0 && records.front() >= earlier)
    return records.back() + 1;
  const Index count = std::max(part.record_count, records.empty() ? 0 : records.back() + 1);
  for (Index& record : records) record += earlier;
  return earlier + count;
}

/// A table gives such a note for a `--drop-row` or `--drop-column` that another may match.
void settle_unmatched_drops(std::vector<InputNote>& notes, Index files, const std::string& name) {
  const auto is_unmatched = [](const InputNote& note) { return note.key.starts_with(unmatched_key); };
  for (const InputNote& note : notes) {
    if (!is_unmatched(note) || note.count < files) continue;
    throw Error(fmt::format("{}: {} matches nothing in any file; correct the name, or leave the option out",
                            name, note.key.substr(unmatched_key.size())));
  }
  std::erase_if(notes, is_unmatched);
}

[[noreturn]] void refuse_empty_inputs(const std::string& name, const InputOptions& options,
                                      const std::vector<InputNote>& notes) {
  std::string causes;
  for (const InputNote& note : notes) causes += "; " + note.text;
  throw Error(fmt::format("{}: no file has a usable vector{}; check the files{}", name, causes,
                          options.filters == Filters() ? "" : ", or loosen the filters"));
}

}  // namespace

template <VectorElement Element>
Input<Element> join_inputs(const std::filesystem::path& path, const InputOptions& options,
                           const FormatCheck& check, const FileReader<Element>& read) {
  if (options.further_inputs.empty()) return read(path, check(path), options);

  const std::vector<ListedInput> files = list_inputs(path, options, check);
  Input<Element> whole;
  auto source = std::make_unique<JoinedSource<Element>>();
  Cohort cohort;
  NoteSums notes;
  InputOptions own = options;
  for (const ListedInput& file : files) {
    const std::string name = file.path == "-" ? "standard input" : file.path.native();
    own.memory = file.memory;
    Input<Element> part = read(file.path, file.format, own);
    const std::vector<Index> order = cohort.add({name, part.source->sample_count(), std::move(part.samples),
                                                 std::move(part.families), std::move(part.pedigrees)});
    const Range vectors{source->vector_count(), source->vector_count() + part.source->vector_count()};
    if (needs_labels(options)) {
      whole.record_count = number_after(whole.record_count, part);
      append_labels(whole.labels, part.labels, vectors);
    }
    add_note(part.notes, "files_without_vectors", Index{vectors.size() == 0}, "file", "gave no vector");
    notes.add(part.notes, name);
    // One file is read at a time, so each may have the same room to work in.
    source->append(order.empty() ? std::move(part.source)
                                 : reorder_samples(std::move(part.source), order, options.memory / 4));
  }

  const std::string name = input_name(path, options);
  whole.notes = notes.notes();
  settle_unmatched_drops(whole.notes, std::ssize(files), name);
  if (source->vector_count() == 0) refuse_empty_inputs(name, options, whole.notes);
  check_dimensions(name, source->vector_count(), source->sample_count());
  FileSamples samples = std::move(cohort).finish(whole.notes);
  whole.samples = std::move(samples.names);
  whole.families = std::move(samples.families);
  whole.pedigrees = std::move(samples.pedigrees);
  whole.source = std::move(source);
  return whole;
}

template Input<CallWord> join_inputs(const std::filesystem::path&, const InputOptions&, const FormatCheck&,
                                     const FileReader<CallWord>&);
template Input<float> join_inputs(const std::filesystem::path&, const InputOptions&, const FormatCheck&,
                                  const FileReader<float>&);
template Input<double> join_inputs(const std::filesystem::path&, const InputOptions&, const FormatCheck&,
                                   const FileReader<double>&);

}  // namespace komet::detail
