#pragma once

// A job's input, and the form of its records.

#include <concepts>
#include <filesystem>
#include <memory>
#include <string>

#include <fmt/format.h>

#include <komet/io/detail/output/comet_records.hpp>
#include <komet/io/detail/read/packed_calls.hpp>
#include <komet/io/detail/synthetic/comet_problem.hpp>
#include <komet/run/tools/comet.hpp>

namespace komet::comet {

inline detail::CometRecords record_format(const Job& job) { return {job.way, !job.is_ps()}; }

inline detail::CometProblem problem_of(const Job& job) {
  using Kind = detail::CometProblem::Kind;
  return {job.problem == Problem::analytic ? Kind::analytic : Kind::random, job.vectors, job.fields, job.way,
          job.double_precision ? 53 : 24};
}

inline CometCoding coding_of(const Job& job) {
  if (info_of(job.metric).vectors == VectorKind::ranks) return CometCoding::duo;
  return job.sparse ? CometCoding::ccc_sparse : CometCoding::ccc_dense;
}

template <VectorElement Element>
std::unique_ptr<BlockSource<Element>> open_input(const Job& job, CometCoding coding) {
  if (job.input.empty()) return detail::comet_problem_source<Element>(problem_of(job), coding);
  if constexpr (std::same_as<Element, CallWord>) {
    return open_comet_calls(job.input, job.vectors, job.fields, coding);
  } else {
    return open_comet_values<Element>(job.input, job.vectors, job.fields);
  }
}

/// Empty, unless the opened input file is longer than the flags say. That may be meant, or a wrong size.
inline std::string unread_input_warning(const Job& job) {
  if (job.input.empty()) return "";
  const Index vector_bytes =
      job.is_ps() ? job.fields * (job.double_precision ? 8 : 4) : detail::packed_size(job.fields);
  const Index needed = job.vectors * vector_bytes;
  const auto held = static_cast<Index>(std::filesystem::file_size(job.input));
  if (held <= needed) return "";
  return fmt::format("{} has {} bytes, and only the first {} are read; check --num_vector and --num_field{}",
                     job.input.native(), held, needed,
                     job.is_ps() && !job.double_precision ? ", or give --precision double" : "");
}

}  // namespace komet::comet
