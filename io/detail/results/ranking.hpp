#pragma once

// How a DUO run cut its input into low and high, so that another command can cut it alike.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <komet/io/input.hpp>

namespace komet::detail {

/// The options that change the classes and were not at their defaults, by name without the dashes. Beside any
/// of them, `input` and `samples` are checksums of the run's files and of the names of the samples that it
/// kept.
using RunRanking = std::multimap<std::string, std::string>;

/// Empty for a run with the default options.
RunRanking ranking_of(const std::filesystem::path& input, const InputOptions& options,
                      const Quantiles& quantiles, const std::vector<std::string>& samples);

/// `quantile=0.3&transpose=yes`, with nothing in it that a table would quote.
std::string ranking_text(const RunRanking& ranking);

/// Unset if `ranking_text` could not have written it.
std::optional<RunRanking> parse_ranking(std::string_view text);

/// The lists of samples and vectors that `open_as_ranked` may read.
std::vector<std::filesystem::path> lists_of(const RunRanking& ranking);

/// What a user asks of an input, over and above the run's ranking.
struct RankingRequest {
  std::filesystem::path input{};
  InputOptions reading{};
  std::optional<double> quantile{};
  std::optional<bool> normalize{};
};

struct RankedInput {
  Input<CallWord> input;
  std::string description;  ///< For people: the options that were taken from the run.
};

/// Opens the input with a neutral middle and the run's classes, and refuses a request that would give others.
///
/// An input with other samples gets the run's quantile and scaling, and its layout as far as that leads to a
/// vector called `label`.
RankedInput open_as_ranked(const RankingRequest& request, const RunRanking& ranking, std::string_view label);

/// The count of the names, and their checksum.
std::string mark_of_names(const std::vector<std::string>& samples);

/// A file's size, and the checksum of its first and last bytes. Empty unless it is a regular file.
std::string mark_of(const std::filesystem::path& file);

/// One mark for the input and the further ones. Empty unless all are regular files.
std::string mark_of_inputs(const std::filesystem::path& input, const InputOptions& options);

}  // namespace komet::detail
