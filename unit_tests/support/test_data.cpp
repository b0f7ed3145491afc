#include "test_data.hpp"

namespace komet::test {

std::filesystem::path WithTestData::data_path(const std::filesystem::path& relative) {
  return configured_path("KOMET_TEST_DATA", KOMET_TEST_DATA) / relative;
}

}  // namespace komet::test
