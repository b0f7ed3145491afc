#pragma once

// The small file that takes a run's `RunRanking` along with its result, whose own bytes have no room for it.

#include <filesystem>
#include <string>

#include <komet/io/detail/output/output_files.hpp>
#include <komet/io/detail/results/ranking.hpp>
#include <komet/io/detail/store/manifest.hpp>

namespace komet::detail {

/// `NAME.ranking.json`, beside a text result.
class RankingFile {
 public:
  /// Opens one among `outputs`, unless the ranking is empty or the result is null or no regular file.
  RankingFile(OutputFiles& outputs, OutputFile* result, RunRanking ranking);

  /// Commits all the outputs once the result is written, and removes the file of an earlier result.
  void commit();

 private:
  OutputFiles& outputs_;
  OutputFile* result_;
  RunRanking ranking_;
  OutputFile* file_ = nullptr;
};

/// A store of DUO gets one even for an empty ranking, which tells it from a store that was never scaled.
void add_ranking_to_store(const std::filesystem::path& store, const RunRanking& ranking);

/// The name of the file that goes with a text result, whether or not there is one.
std::filesystem::path ranking_file_of(const std::filesystem::path& result);

struct FoundRanking {
  RunRanking ranking{};
  std::string warning{};  ///< For people, if a file was there but is of another result.
};

FoundRanking ranking_beside(const std::filesystem::path& result);

RunRanking ranking_in_store(const std::filesystem::path& store, const Manifest& manifest);

}  // namespace komet::detail
