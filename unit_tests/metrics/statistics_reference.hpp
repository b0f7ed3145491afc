#pragma once

// LD and epistasis as textbooks have them. They share no arithmetic with Komet, and so agree with it only to
// within rounding.

#include <array>
#include <optional>

#include "reference.hpp"

namespace komet::test {

struct PlainTest {
  double value = 0;  ///< r, with its sign, or G.
  Index samples = 0;
  int df = 0;
};

/// Unset if it is undefined.
std::optional<PlainTest> plain_test(const std::vector<Call>& x, const std::vector<Call>& y, const Ld& metric);
std::optional<PlainTest> plain_test(const std::vector<Call>& x, const std::vector<Call>& y,
                                    const Epistasis& metric);

/// By status, and then by the two genotypes.
using PlainTable = std::array<std::array<std::array<double, 3>, 3>, 2>;

/// By iterative proportional fitting.
double plain_deviance(const PlainTable& table);

/// What a threshold and a ranking keep of all the records, which are in index order.
Result select_by_value(std::vector<Record> all, Index undefined, const Selection& selection);

}  // namespace komet::test
