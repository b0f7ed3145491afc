#include <random>

#include <gtest/gtest.h>

#include "fuzz/targets.hpp"

namespace komet::test {
namespace {

void mutate(std::string& bytes, std::mt19937& random) {
  constexpr std::string_view telling = "\t\n\r ,;\"#./|-012eNA";
  const std::size_t place = random() % bytes.size();
  const char letter = random() % 2 == 0 ? telling[random() % telling.size()] : static_cast<char>(random());
  switch (random() % 5) {
    case 0:
      bytes[place] = letter;
      break;
    case 1:
      bytes.insert(place, 1, letter);
      break;
    case 2:
      bytes.erase(place, random() % 6);
      break;
    case 3:
      bytes.insert(place, bytes.substr(random() % bytes.size(), random() % 20));
      break;
    default:
      bytes[1 + random() % 2] ^= static_cast<char>(1 << random() % 8);
  }
}

TEST(DamagedInput, IsReadWithinTheReadersPromisesOrRefused) {
  const ScratchFolder folder;
  std::mt19937 random(11);
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const std::string& seed : target.seeds) {
      EXPECT_TRUE(target.run(seed, folder)) << testing::PrintToString(seed);
      int refused = 0;
      for (int trial = 0; trial < 100; ++trial) {
        std::string bytes = seed;
        for (int change = 0; change <= trial % 3; ++change) mutate(bytes, random);
        ASSERT_NO_THROW(refused += target.run(bytes, folder) ? 0 : 1) << testing::PrintToString(bytes);
      }
      EXPECT_GT(refused, 0);
      EXPECT_LT(refused, 100);
    }
  }
}

}  // namespace
}  // namespace komet::test
