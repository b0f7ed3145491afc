#include <array>
#include <fstream>
#include <map>
#include <set>
#include <string>

#include <gmock/gmock.h>

#include "support/command.hpp"
#include "support/test_data.hpp"

namespace komet::test {
namespace {

std::string shell_blocks(std::istream& page) {
  std::string commands;
  bool inside = false;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      inside = line == "```sh";
    } else if (inside) {
      commands += line + '\n';
    }
  }
  return commands;
}

TEST(Tutorial, FindsWhatItPromises) {
  const std::filesystem::path sources = configured_path("KOMET_SOURCES", KOMET_SOURCES);
  std::ifstream page(sources / "docs/tutorial.md");
  if (!page) GTEST_SKIP() << "no sources in " << sources;
  const Shell shell;
  shell.output("set -e; KOMET='" + sources.native() + "'\n" + shell_blocks(page));

  const std::vector<Row> sizes = rows_of(shell.folder.read("sizes.tsv"));
  const std::vector<Row> carriers = rows_of(shell.folder.read("carriers.tsv"));
  ASSERT_GT(sizes.size(), 20);
  for (const int bloc : {0, 1}) {
    EXPECT_EQ(sizes[bloc].at("nodes"), "10");
    EXPECT_EQ(sizes[bloc].at("chromosomes"), "2");
    EXPECT_LT(std::stod(carriers.at(bloc).at("q")), 1e-3);
  }

  std::map<int, std::set<int>> modules;
  for (const Row& row : rows_of(shell.folder.read("modules.tsv"))) {
    modules[std::stoi(row.at("bloc"))].insert(std::stoi(row.at("id").substr(4)));
  }
  for (int bloc = 1; bloc <= 6; ++bloc) {
    const int first = std::array{0, 12, 22}[(bloc - 1) / 2];
    const int size = std::array{12, 10, 8}[(bloc - 1) / 2];
    EXPECT_THAT(modules[bloc], testing::SizeIs(size));
    EXPECT_THAT(modules[bloc], testing::Each(testing::AllOf(testing::Ge(first), testing::Lt(first + size))));
  }
  for (const char* report : {"report.html", "genes.html"}) {
    EXPECT_THAT(shell.folder.read(report), testing::HasSubstr("real-against-shuffled"));
  }
}

}  // namespace
}  // namespace komet::test
