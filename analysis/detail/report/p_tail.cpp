#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include <komet/analysis/detail/number_text.hpp>
#include <komet/analysis/detail/report/p_tail.hpp>
#include <komet/core/p_values.hpp>

namespace komet::detail {
namespace {

constexpr std::size_t most_strongest = 100;
constexpr double steps_in_decade = 50;

double p_of_link(const Link& link) {
  Record record{.value = link.value};
  record.df = link.df & 7;
  return p_value_of(record);
}

/// The input had at least these, though filters may have dropped some.
Index variants_seen(const RunLabels& labels) {
  constexpr Index most = Index{1} << 48;
  Index count = std::ssize(labels.vectors);
  for (const RunLabels::Vector& vector : labels.vectors)
    count = std::max(count, std::min(vector.record, most) + 1);
  return count;
}

}  // namespace

PTail::PTail(const RunNetwork& network, const RunFacts& run)
    : is_cut_by_value(run.interaction.is_cut_by_value || run.top == network.row_count() ||
                      network.edge_count() < network.row_count()) {
  if (run.interaction.tests) {
    tests = std::max(*run.interaction.tests, static_cast<double>(network.row_count()));
  } else if (network.row_count() > 0) {
    assumed_variants = variants_seen(network.labels());
    tests = static_cast<double>(assumed_variants) * static_cast<double>(assumed_variants - 1) / 2;
  }

  // G tells apart the pairs whose p is 0.
  const auto order = [&](const Pair& pair) {
    return std::tuple(pair.p, -pair.link.value, network.vector(pair.link.from).record,
                      network.vector(pair.link.to).record);
  };
  // Until the end, a step's rank is only the number of its rows.
  std::map<double, Step> steps;
  network.for_each_link([&](const Link& link) {
    strongest.push_back({link, p_of_link(link)});
    std::ranges::push_heap(strongest, {}, order);
    if (strongest.size() <= most_strongest) return;
    std::ranges::pop_heap(strongest, {}, order);
    const double p = strongest.back().p;
    strongest.pop_back();
    Step& step = steps[std::floor(steps_in_decade * std::log10(p))];
    step = {step.rank + 1, std::max(step.p, p)};
  });
  std::ranges::sort_heap(strongest, {}, order);
  for (Index rank = std::ssize(strongest); const auto& [level, step] : steps) {
    rank += step.rank;
    rest.push_back({rank, step.p});
  }
}

std::string p_text(double p) { return p == 0 ? "< 1e-307" : statistic_text(p, 2); }

}  // namespace komet::detail
