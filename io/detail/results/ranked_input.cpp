#include <algorithm>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/results/ranking_options.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

namespace fs = std::filesystem;

std::string value_of(const RunRanking& ranking, const std::string& name) {
  const auto found = ranking.find(name);
  return found == ranking.end() ? "" : found->second;
}

void refuse_other_classes(const RankingRequest& request, const RankingOptions& run) {
  if (request.quantile && *request.quantile != run.quantile) {
    throw UsageError(
        fmt::format("--quantile {}: the blocs are of a run with a quantile of {}; leave the option out",
                    *request.quantile, run.quantile));
  }
  if (request.normalize && *request.normalize != run.reading.normalize) {
    throw UsageError(
        fmt::format("--normalize: the blocs are of a run with --normalize {}; leave the option out",
                    run.reading.normalize ? "depth" : "none"));
  }
}

/// `own` and `run` are the options that choose samples.
[[noreturn]] void refuse_other_samples(const fs::path& input, const RunRanking& own, const RunRanking& run) {
  if (own.empty()) {
    throw Error(
        fmt::format("{}: the run's {} no longer gives the samples that it ranked; restore the list, or "
                    "give the option again with the list as it was",
                    input.native(), command_text(run)));
  }
  throw UsageError(
      fmt::format("{}: {} gives other samples than the run ranked, and so other classes; leave that "
                  "out, and to compare only some samples, list only those in the sheet",
                  input.native(), command_text(own)));
}

void require_lists(const Filters& filters, const RunRanking& applied) {
  for (const auto& [name, list] :
       {std::pair("keep", filters.keep), std::pair("remove", filters.remove),
        std::pair("extract", filters.extract), std::pair("exclude", filters.exclude)}) {
    std::error_code unreadable;
    if (!applied.contains(name) || fs::is_regular_file(list, unreadable)) continue;
    throw Error(fmt::format("the run was given --{0} {1}, which is not there now; give --{0} that list", name,
                            list.native()));
  }
}

RankedInput of_other_samples(Input<CallWord> input, const RunRanking& applied) {
  return {std::move(input), "among this input's samples, which are not the run's" +
                                (applied.empty() ? "" : ", by " + command_text(applied) + " as in the run")};
}

class Opener {
 public:
  Opener(const RankingRequest& request, const RunRanking& ranking, std::string_view label)
      : request_(request), ranking_(ranking), label_(label) {
    own_.reading = request.reading;
    own_.reading.normalize = request.normalize.value_or(true);
    own_.quantile = request.quantile.value_or(own_.quantile);
  }

  RankedInput open() const {
    if (ranking_.empty()) {
      const std::string given = command_text(options_set_in(own_));
      return {open_with(own_), (given.empty() ? "by the default options" : "by " + given) +
                                   "; the blocs name none of the run's"};
    }
    RankingOptions run;
    fill_in(ranking_, Reach::samples, run);
    refuse_other_classes(request_, run);

    const std::string mark = mark_of_inputs(request_.input, request_.reading);
    try {
      return open_as_run(run);
    } catch (const Error&) {
      // A pipe cannot be read again.
      if (mark.empty() || mark == value_of(ranking_, "input")) throw;
    }
    return open_as_other();
  }

 private:
  [[nodiscard]] Input<CallWord> open_with(const RankingOptions& options) const {
    return open_ranked(request_.input, options.reading, {options.quantile, Middle::neutral});
  }

  [[nodiscard]] bool has_label(const Input<CallWord>& input) const {
    return std::ranges::count(input.labels.ids, label_) > 0;
  }

  [[nodiscard]] RankedInput open_as_run(const RankingOptions& run) const {
    RankingOptions options = own_;
    const RunRanking applied = fill_in(ranking_, Reach::samples, options);
    require_lists(options.reading.filters, applied);
    Input<CallWord> input = open_with(options);
    if (!has_label(input)) {
      throw Error(fmt::format("{}: it has no {}, which is in a bloc; give the run's input, without filters",
                              input_name(request_.input, request_.reading), excerpt(label_)));
    }

    const RunRanking own = options_set_in(own_, Reach::columns);
    const RunRanking chosen = options_set_in(run, Reach::samples);
    const bool is_same = mark_of_names(input.samples) == value_of(ranking_, "samples");
    if (!is_same && ranking_.contains("samples") && !(own.empty() && chosen.empty()))
      refuse_other_samples(input_name(request_.input, request_.reading), own, chosen);
    if (!is_same && ranking_.contains("samples")) return of_other_samples(std::move(input), applied);
    return {std::move(input), "as in the run" + (applied.empty() ? "" : ", by " + command_text(applied))};
  }

  /// The file may be laid out as the run's, or have been converted.
  [[nodiscard]] RankedInput open_as_other() const {
    RankingOptions plain = own_;
    const RunRanking least = fill_in(ranking_, Reach::classes, plain);
    RunRanking tried;
    for (const Reach reach : {Reach::columns, Reach::layout}) {
      RankingOptions options = own_;
      const RunRanking applied = fill_in(ranking_, reach, options);
      if (applied == least || applied == std::exchange(tried, applied)) continue;
      try {
        if (Input<CallWord> input = open_with(options); has_label(input))
          return of_other_samples(std::move(input), applied);
      } catch (const Error&) {
        // The last way gives the error that the user's own options can mend.
        continue;
      }
    }
    return of_other_samples(open_with(plain), least);
  }

  const RankingRequest& request_;
  const RunRanking& ranking_;
  std::string_view label_;
  RankingOptions own_;
};

}  // namespace

RankedInput open_as_ranked(const RankingRequest& request, const RunRanking& ranking, std::string_view label) {
  return Opener(request, ranking, label).open();
}

}  // namespace komet::detail
