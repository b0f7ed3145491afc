#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"
#include "support/test_data.hpp"

namespace komet::test {

/// Each record's words for its vectors, with its value.
using CometResults = std::map<std::vector<std::uint32_t>, float>;

/// Runs `komet comet` in a folder, and reads what it wrote.
class CometShell : public Shell {
 public:
  /// Adds a file's records, none of which may be there already.
  void add_records(const std::string& name, int way, CometResults& results) const {
    const std::string bytes = folder.read(name);
    const std::size_t key_bytes = way * sizeof(std::uint32_t);
    ASSERT_EQ(bytes.size() % (key_bytes + sizeof(float)), 0U) << name;
    for (std::size_t place = 0; place < bytes.size(); place += key_bytes + sizeof(float)) {
      std::vector<std::uint32_t> key(way);
      float value = 0;
      std::memcpy(key.data(), &bytes[place], key_bytes);
      std::memcpy(&value, &bytes[place + key_bytes], sizeof value);
      ASSERT_TRUE(results.emplace(key, value).second) << name << " repeats " << testing::PrintToString(key);
    }
  }

  [[nodiscard]] CometResults records(const std::string& stub, int way, int ranks = 1) const {
    CometResults results;
    for (int rank = 0; rank < ranks; ++rank) add_records(fmt::format("{}_{}.bin", stub, rank), way, results);
    return results;
  }

  /// Runs each of CoMet's own cases with `launcher` before the command, and compares the files with CoMet's.
  void expect_every_case(const std::filesystem::path& cases, const std::string& launcher, int ranks) const {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(cases)) {
      if (!entry.is_directory()) continue;
      ++count;
      SCOPED_TRACE(entry.path().filename().string());
      output(fmt::format("rm -f ./* && cp '{}'/* . && mv out_0.bin theirs_0.bin", entry.path().native()));
      const bool has_histograms = file_names().contains("histograms.tsv");
      if (has_histograms) output("mv histograms.tsv theirs.tsv");

      output(launcher + " komet comet $(cat args.txt) --precision $(cat precision.txt)");
      expect_their_records(ranks);
      if (has_histograms) {
        EXPECT_TRUE(folder.read("histograms.tsv") == folder.read("theirs.tsv"));
      }
    }
    EXPECT_GE(count, 24);
  }

 private:
  void expect_their_records(int ranks) const {
    const std::string flags = folder.read("args.txt");
    const int way = flags.find("--num_way 3") == std::string::npos ? 2 : 3;
    const bool sums_floats =
        flags.find("czekanowski") != std::string::npos && folder.read("precision.txt").starts_with("single");
    const CometResults ours = records("out", way, ranks);
    const CometResults theirs = records("theirs", way);
    ASSERT_EQ(ours.size(), theirs.size());
    for (const auto& [key, value] : theirs) {
      ASSERT_TRUE(ours.contains(key)) << testing::PrintToString(key);
      ASSERT_NEAR(ours.at(key), value, (sums_floats ? 3e-6 : 2e-7) * value) << testing::PrintToString(key);
    }
  }
};

/// The word after `name` in a run's summary line.
inline std::string summary_field(const std::string& output, const std::string& name) {
  std::istringstream words(output);
  for (std::string word; words >> word;) {
    if (word == name && words >> word) return word;
  }
  throw std::runtime_error("there is no " + name + " in " + output);
}

}  // namespace komet::test
