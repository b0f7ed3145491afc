#pragma once

#include <cstdlib>
#include <filesystem>

#include <gtest/gtest.h>

namespace komet::test {

/// A path that was set when configuring, unless the tests have been moved and the environment names another.
inline std::filesystem::path configured_path(const char* variable, const char* configured) {
  const char* const moved = std::getenv(variable);
  return std::filesystem::absolute(moved != nullptr ? moved : configured);
}

/// The base of tests that read the public data and reference cases, which are not part of the repository.
class WithTestData : public testing::Test {
 protected:
  static std::filesystem::path data_path(const std::filesystem::path& relative);

  void SetUp() override {
    if (!std::filesystem::is_directory(data_path("cases"))) {
      GTEST_SKIP() << "no test data in " << data_path("") << "; set KOMET_TEST_DATA when configuring";
    }
  }
};

}  // namespace komet::test
