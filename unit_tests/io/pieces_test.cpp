// Inputs that are long enough for threads to share out.

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>
#include <random>

#include <fmt/format.h>

#include <komet/io/detail/files/line_reader.hpp>
#include <komet/io/detail/output/gzip.hpp>
#include <komet/io/detail/prepare/rank_finder.hpp>
#include <komet/io/detail/read/plink_text.hpp>
#include <komet/io/detail/read/unique_ids.hpp>

#include "reading.hpp"
#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

/// Each line with its number, and then any complaint.
std::string numbered_lines(const std::filesystem::path& path, bool in_pieces) {
  std::string all;
  const auto take = [&](detail::LineReader& lines) {
    while (const auto line = lines.next()) all += fmt::format("{} {}\n", lines.line_number(), *line);
  };
  try {
    detail::LineReader lines(detail::File::open(path));
    if (!in_pieces) take(lines);
    for (auto pieces = lines.next_pieces(); !pieces.empty(); pieces = lines.next_pieces())
      std::ranges::for_each(pieces, take);
  } catch (const Error& error) {
    all += error.what();
  }
  return all;
}

TEST(Pieces, HaveTheLinesAndTheFaultsOfTheWhole) {
  const ScratchFolder folder;
  std::mt19937 random(1);
  std::string text;
  while (text.size() < 3'000'000) {
    constexpr std::array endings{"\n", "\r\n", "\r", "\r\n\r\n"};
    text.append(random() % 5000 == 0 ? 70'000 : random() % 90, 'x').append(endings[random() % 4]);
  }
  const std::string packed = detail::bgzf_blocks(text);
  std::string with_nul = text;
  with_nul[2'500'000] = '\0';
  for (const auto& [content, ending] : {std::pair{text + "last", "last\n"},
                                        {with_nul, "save it as UTF-8 text"},
                                        {packed.substr(0, packed.size() * 9 / 10), "from its source"}}) {
    const std::string lines = numbered_lines(folder.write("text", content), true);
    EXPECT_TRUE(lines == numbered_lines(folder / "text", false)) << ending;
    EXPECT_TRUE(lines.ends_with(ending) && lines.size() > 2'000'000) << ending;
  }
}

TEST(Pieces, OfABimKeepTheirOrderAndGiveTheFirstFault) {
  const ScratchFolder folder;
  std::string text;
  Strings ids;
  for (int variant = 0; variant < 20'000; ++variant) {
    if (variant % 1000 == 0) text += "# remark\n";
    ids.push_back(fmt::format("v{}", variant));
    text += fmt::format("1 {} 0 {} A C\n", ids.back(), variant % 9000 == 8999 ? -1 : variant);
  }
  Labels labels;
  const auto read = [&](const std::string& content) {
    detail::LineReader bim(detail::File::open(folder.write("in.bim", content)));
    return detail::read_variants(bim, &labels);
  };
  EXPECT_EQ(read(text).ignored, std::vector<Index>({8999, 17'999}));
  EXPECT_TRUE(labels.ids == ids);
  expect_refusal([&] { read(text + "1 a 0 x A C\n" + text + "1 b\n"); }, {"line 20021:", "'x'"});
}

TEST(Pieces, OfALongListFindEachRepeat) {
  std::mt19937 random(2);
  Strings ids;
  Strings expected;
  std::map<std::string, int> seen;
  for (int place = 0; place < 20'000; ++place) {
    const std::string& id = ids.emplace_back(fmt::format("v{}", random() % 30'000));
    expected.push_back(++seen[id] == 1 ? id : fmt::format("{}_{}", id, seen[id]));
  }
  Strings on_other_thread = ids;
  std::async(std::launch::async, [&] { detail::number_repeats(on_other_thread); }).get();
  EXPECT_TRUE(on_other_thread == expected);
  EXPECT_EQ(detail::number_repeats(ids), std::ssize(ids) - std::ssize(seen));
  EXPECT_TRUE(ids == expected);
}

TEST(Pieces, OfATableMayMeetWithinQuotes) {
  const ScratchFolder folder;
  for (const int rows_between_breaks : {1, 3000, 100'000}) {
    std::mt19937 random(3);
    std::string text = "id,a,b,c\n";
    Strings ids;
    std::vector<double> values;
    for (int row = 1; row <= 8000; ++row) {
      ids.push_back(fmt::format("{}g{}", row % rows_between_breaks == 0 ? "x,1,2,3\n" : "", row));
      text += fmt::format("\"{}\"", ids.back());
      for (int column = 0; column < 3; ++column)
        text += fmt::format(",{}", values.emplace_back(static_cast<double>(random() % 100'000) / 16));
      text += '\n';
    }
    const auto input = open_abundances<double>(folder.write("in.csv", text), {.memory = 1 << 16});
    EXPECT_TRUE(input.labels.ids == ids);
    EXPECT_TRUE(read_all(*input.source) == values);
    const std::string place = fmt::format("line {}", std::ranges::count(text, '\n') + 1);
    expect_refusal([&] { open_abundances<double>(folder.write("in.csv", text + "h,1,-2,3\nk,\"1\n"), {}); },
                   {place, "negative"});
  }
}

TEST(Pieces, OfAnMtxStopAtTheEntriesThatItClaims) {
  const ScratchFolder folder;
  std::string entries;
  std::vector<double> values;
  for (int cell = 0; cell < 20'000; ++cell)
    entries += fmt::format("{} {} {}\n", cell / 100 + 1, cell % 100 + 1, values.emplace_back(cell % 977));
  const auto open = [&](int claimed) {
    const std::string top =
        fmt::format("%%MatrixMarket matrix coordinate real general\n200 100 {}\n", claimed);
    return open_abundances<double>(folder.write("in.mtx", top + entries), {});
  };
  EXPECT_TRUE(read_all(*open(20'000).source) == values);
  expect_refusal([&] { open(12'345); }, {"line 12348:", "more entries"});
  expect_refusal([&] { open(20'001); }, {"line 20002:", "ends before"});
}

TEST(Pieces, OfATpedAreNumberedAsOne) {
  const ScratchFolder folder;
  std::string text;
  Strings calls;
  std::vector<Index> records;
  for (int record = 0; record < 6000; ++record) {
    const bool has_three = record % 7 == 3;
    text += fmt::format("1 v{0} 0 {0} A A A {1} C C\n", record,
                        has_three         ? 'T'
                        : record % 2 == 0 ? 'A'
                                          : 'C');
    if (has_three) continue;
    calls.emplace_back(record % 2 == 0 ? "002" : "012");
    records.push_back(record);
  }
  const auto input = open_genotypes(folder.write("in.tped", text), {});
  EXPECT_TRUE(calls_of(*input.source) == calls);
  EXPECT_TRUE(input.labels.records == records);
  EXPECT_EQ(counts_of(input.notes)["multiallelic_sites"], 6000 - std::ssize(records));
}

TEST(RankFinder, AgreesWithSorting) {
  using Limits = std::numeric_limits<double>;
  constexpr std::array extremes{
      Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), Limits::max(), -0.0, 0.0, 1e-300, -1e300};
  std::mt19937 random(4);
  detail::RankFinder finder;
  for (int round = 0; round < 200; ++round) {
    std::vector<double> values(round == 1 ? 70'000 : 1 + random() % 700);
    const double step = std::array{1.0, 1e-12, -1e30}[round % 3];
    const unsigned kinds = round % 5 == 0 ? 3 : 1'000'000;
    for (double& value : values) {
      value = 1 + step * static_cast<double>(random() % kinds);
      if (round % 2 == 1 && random() % 10 == 0) value = extremes[random() % extremes.size()];
    }
    std::vector<double> sorted = values;
    std::erase_if(sorted, [](double value) { return std::isnan(value); });
    std::ranges::sort(sorted);
    ASSERT_EQ(finder.assign(values), std::ssize(sorted));
    for (Index rank = 0; rank < std::ssize(sorted); rank += 1 + std::ssize(sorted) / 40)
      ASSERT_EQ(finder.value_at(rank), sorted[rank]) << "round " << round << ", rank " << rank;
  }
  EXPECT_EQ(finder.assign(std::vector(40, Limits::quiet_NaN())), 0);
}

}  // namespace
}  // namespace komet::test
