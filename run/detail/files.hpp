#pragma once

// What the commands do alike with their inputs and outputs.

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <komet/comm/communicator.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/io/detail/names/sample_sheet.hpp>
#include <komet/io/detail/output/output_files.hpp>
#include <komet/io/detail/output/result_writer.hpp>
#include <komet/io/detail/output/text_output.hpp>
#include <komet/run/detail/watcher.hpp>

namespace komet::detail {

void check_ranks_can_share(const std::filesystem::path& input, const Communicator& ranks);

/// Collective, between making a run's `OutputFiles` and opening an input. Ranks that then open two versions
/// of a file cannot both find their inputs unchanged.
void meet_before_reading(const Communicator& ranks);

/// Samples without names go by their numbers, as such vectors do.
std::vector<std::string> names_or_numbers(std::vector<std::string> names, Index samples);

/// Rank 0's list of so many items, on every rank. Collective.
template <class Item>
std::vector<Item> list_of_first(std::vector<Item> list, Index size, Ranks& ranks) {
  list.resize(size);
  ranks.broadcast(0, std::as_writable_bytes(std::span(list)));
  return list;
}

/// Collective. Rank 0 calls `take` with each rank's bytes in turn, and so holds no more than one rank's.
void take_in_turn(std::string_view own, Ranks& ranks, const std::function<void(std::string_view)>& take);

SampleGroups read_groups(const SampleSheet& sheet, const std::vector<std::string>& names,
                         const std::vector<std::string>& families, Index samples);

/// Refuses a name that promises anything but tab-separated text.
Compression compression_of(const std::filesystem::path& output);

/// The disk that was chosen for the results is the likeliest to have room.
std::filesystem::path scratch_folder_for(const OutputFile& results);

void finish_rows(ResultWriter& writer, OutputFile& results, Watcher& watcher);

}  // namespace komet::detail
