#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include <komet/core/record.hpp>

namespace komet {

/// With no more than this, the number of work units is far from overflow.
inline constexpr Index most_blocks = 1'000'000;

/// One of the equal parts of a job, counted from 1.
struct Phase {
  Index number = 1;
  Index count = 1;
};

enum class MatrixOf : std::uint8_t { similarity, distance };

/// Where a run's results go. Rank 0 writes the files, except that every rank adds to a store. No file gets
/// its name before all are whole.
struct Output {
  /// A .tsv, a .tsv.gz, a .komet store, or `-` for standard output. With `matrix`, a .npy too.
  std::filesystem::path path{};
  /// In place of a `path`: rank 0 gets the records, in rank order with `Search::top`, and otherwise in no set
  /// order.
  ResultSink records{};

  // These three are for a store.

  bool resume = false;            ///< `--resume`: do only the work units that it lacks.
  std::optional<Phase> phase{};   ///< `--phase`: likewise, of one part of the job.
  std::optional<Index> blocks{};  ///< `--blocks`, whose pairs or triples are the work units.

  std::optional<MatrixOf> matrix{};   ///< `--matrix`: a square matrix in place of rows.
  std::filesystem::path histogram{};  ///< `--histogram`
  std::filesystem::path fdr_table{};  ///< `--fdr-table`
  std::filesystem::path report{};     ///< `--report`: settings, counts and times, as JSON.
  std::optional<Index> max_output{};  ///< `--max-output`, in bytes. Default: most of the free disk.
  /// What the program has spent already, as on starting Kokkos. It counts in the run's total.
  double seconds_before = 0;

  [[nodiscard]] bool is_store() const;
};

}  // namespace komet
