#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"

namespace komet::test {

/// Every file of these tests holds the same four vectors of three samples, among other things.
class KnownTable : public testing::Test {
 protected:
  /// `{0}` to `{3}` in `text` stand for the vectors, and `{4}` to `{6}` for the samples. `~` is the
  /// delimiter.
  void write(const std::string& name, std::string_view text) const {
    std::string filled = fmt::format(fmt::runtime(text), "31~7~1120", "4~58~23", "0~19~6", "77~2~45",
                                     "31~4~0~77", "7~58~19~2", "1120~23~6~45");
    std::ranges::replace(filled, '~', name.ends_with(".csv") ? ',' : '\t');
    shell.folder.write(name, filled);
  }

  /// Twice the sum of the minima, over the sum of both.
  static void expect_known_values(const Result& result) {
    ASSERT_EQ(result.status, 0) << result.error;
    std::vector<double> values;
    for (const Row& row : rows_of(result.out)) values.push_back(std::stod(row.at("value")));
    const std::vector<double> known{68.0 / 1243, 26.0 / 1183, 156.0 / 1282,
                                    50.0 / 110,  58.0 / 209,  16.0 / 149};
    EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-6), known)) << result.error;
  }

  Shell shell;
};

}  // namespace komet::test
