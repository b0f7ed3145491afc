#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <komet/run/run.hpp>
#include <komet/run/tools/generate.hpp>

#include "support/command.hpp"

namespace komet::test {

/// A small input for each kind of vector, with planted pairs.
class WithInputs : public testing::Test {
 protected:
  WithInputs() {
    generate_inputs(
        {.names = {"example", "expression"}, .folder = shell_.folder.path(), .vectors = 300, .samples = 200});
    shell_.output("awk '{ $6 = 1 + NR % 2; print }' example.fam > status && mv status example.fam");
  }

  [[nodiscard]] std::filesystem::path at(const std::string& name) const { return shell_.folder / name; }

  static std::string input_for(const MetricInfo& metric) {
    return metric.vectors == VectorKind::genotypes ? "example.bed" : "expression.npy";
  }

  [[nodiscard]] DataRequest request_for(const MetricInfo& metric) const {
    return {.path = at(input_for(metric)), .metric = metric_named(metric.name)};
  }

  [[nodiscard]] DataRequest genotypes() const { return request_for(metric_list.front()); }

  /// In the order of the text output.
  static std::vector<Record> records_of(const Dataset& data, const Search& search) {
    std::vector<Record> all;
    run(data, search,
        {.records = [&](std::span<const Record> some) { all.insert(all.end(), some.begin(), some.end()); }});
    if (!search.top) std::ranges::sort(all, in_index_order);
    return all;
  }

  Shell shell_;
};

}  // namespace komet::test
