#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <komet/analysis/detail/fdr_text.hpp>
#include <komet/io/detail/store/manifest.hpp>

namespace komet::detail {

/// A list of names and values.
struct Facts {
  std::string title;
  std::vector<std::pair<std::string, std::string>> rows{};
};

/// What is known of the tests of an epistasis run. Whatever is empty or unset is unknown.
struct InteractionFacts {
  std::optional<double> tests{};
  std::optional<double> max_p{};
  bool is_bonferroni = false;    ///< Whether `max_p` is 0.05 divided by the tests.
  bool is_cut_by_value = false;  ///< Whether rows also had to pass a threshold on G.
  std::optional<double> inflation{};
  double shuffled_inflation = 1;
  Index sampled_pairs = 0;
  /// The expected and the observed -log10 p of a random sample of all pairs.
  std::vector<std::pair<double, double>> quantiles{};
  Index linked = 0;  ///< These two passed and were withheld.
  Index sparse = 0;
};

/// What is known of a run beside its rows. Whatever is empty, null or unset is unknown.
struct RunFacts {
  const MetricInfo* metric = nullptr;
  int way = 0;
  std::string input{};  ///< The file's name.
  std::string scope{};  ///< What was compared, in words.
  std::optional<Index> top{};
  Index neighbors = 0;          ///< Of each vector, if the run kept only those.
  std::optional<Index> rows{};  ///< That it wrote.
  std::optional<bool> shuffled{};
  std::optional<double> fdr_target{};
  FdrTable rates{};  ///< Of each class, only `used`.
  InteractionFacts interaction{};
  std::vector<std::string> treatment{};  ///< What was done to the data, in sentences.
  std::vector<Facts> lists{};
};

/// From what a run's `--report` wrote.
RunFacts read_run_facts(const std::filesystem::path& report);

/// A manifest has only what changes a record, so it cannot show that a run did not shuffle.
RunFacts run_facts_of(const Manifest& manifest);

}  // namespace komet::detail
