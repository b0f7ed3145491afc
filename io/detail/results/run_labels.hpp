#pragma once

#include <array>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include <komet/core/index.hpp>
#include <komet/core/metric_list.hpp>

namespace komet::detail {

/// What a run's results say about their vectors. Unlike in `Labels`, these may come in any order, and
/// millions of them share the text of their chromosomes and alleles.
class RunLabels {
 public:
  struct Vector {
    std::string id;
    Index record = 0;
    Index position = 0;
    const std::string* chromosome = nullptr;
    std::array<const std::string*, 2> alleles{};  ///< Null for one that no row has.
  };

  RunLabels() = default;
  RunLabels(RunLabels&&) noexcept = default;
  RunLabels& operator=(RunLabels&&) = default;

  /// A copy that lasts as long as these labels.
  const std::string* keep(std::string_view word) {
    const auto found = words_.find(word);
    return &*(found != words_.end() ? found : words_.emplace(word).first);
  }

  int way = 2;
  Statistic statistic = Statistic::none;
  bool has_alleles = false;
  bool has_places = false;  ///< Chromosomes and positions.
  bool has_records = true;  ///< Otherwise a `record` is only the order of first mention.
  bool has_q = false;       ///< Whether every row has one.
  std::deque<Vector> vectors;

 private:
  std::set<std::string, std::less<>> words_;
};

}  // namespace komet::detail
