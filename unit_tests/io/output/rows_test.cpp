#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <zlib.h>

#include <komet/core/error.hpp>
#include <komet/core/memory_source.hpp>
#include <komet/io/detail/output/defined_pairs.hpp>
#include <komet/io/detail/output/histogram_text.hpp>
#include <komet/io/detail/output/result_writer.hpp>
#include <komet/io/detail/output/run_merge.hpp>

#include "support/scratch_folder.hpp"

namespace komet::detail {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Distinct records, in index order.
std::vector<Record> sorted_records(Index count) {
  std::vector<Record> records;
  records.reserve(count);
  for (Index number = 0; number < count; ++number) {
    records.push_back({.i = number / 400,
                       .j = 500 + number / 4 % 100,
                       .value = static_cast<double>(number) / 8,
                       .allele_i = static_cast<std::uint8_t>(number / 2 % 2),
                       .allele_j = static_cast<std::uint8_t>(number % 2)});
  }
  return records;
}

Labels numbered_labels() {
  Labels labels;
  for (Index vector = 0; vector < 600; ++vector) {
    labels.records.push_back(vector);
    labels.ids.push_back(std::string(vector % 40, 'x') + std::to_string(vector));
  }
  return labels;
}

void in_random_batches(std::span<const Record> records, std::mt19937& random, const ResultSink& sink) {
  while (!records.empty()) {
    const std::size_t size = std::min<std::size_t>(records.size(), random() % 700);
    sink(records.first(size));
    records = records.subspan(size);
  }
}

std::string text_of(const RowFormat& format, const std::vector<Record>& records) {
  std::string buffer;
  return std::string(format.header()).append(format.format(records, buffer));
}

TEST(Sorter, AgreesWithTheStandardSortUnderAnyBudget) {
  const test::ScratchFolder folder;
  std::mt19937 random(1);
  for (const Index memory : {1, 1000, 16'000, 1 << 20, 1 << 30}) {
    Sorter sorter(memory, folder.path());
    for (const Index count : {0, 1, 2, 349, 350, 351, 700, memory == 1 ? 1025 : 40'000}) {
      std::vector<Record> records = sorted_records(count);
      std::ranges::shuffle(records, random);
      in_random_batches(records, random, [&](auto batch) { sorter.add(batch); });
      EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

      std::vector<Record> drained;
      sorter.drain([&](auto batch) { drained.insert(drained.end(), batch.begin(), batch.end()); });
      std::ranges::sort(records, in_index_order);
      EXPECT_TRUE(drained == records) << count << " records in " << memory << " bytes";
    }
  }
}

TEST(RunMerge, CutsLikeRunsAndSeparateOnesIntoEvenPieces) {
  const std::vector<Record> records = sorted_records(100'000);
  for (const Index stretch : {1, 2000}) {
    std::vector<std::vector<Record>> runs(50);
    for (Index number = 0; number < std::ssize(records); ++number)
      runs[number / stretch % 50].push_back(records[number]);
    const RunMerge merge(runs, 128);
    EXPECT_GE(merge.piece_count(), 768);
    std::vector<Record> merged(records.size());
    for (Index piece = 0; piece < merge.piece_count(); ++piece) {
      const Range place = merge.place_of(piece);
      EXPECT_LE(place.size(), 3 * 128);
      merge.fill(piece, std::span(merged).subspan(place.begin, place.size()));
    }
    EXPECT_TRUE(merged == records);
  }
}

TEST(Sorter, NeedsTheDiskJustWhenItSaysSo) {
  const test::ScratchFolder folder;
  Sorter sorter(16'000, folder / "absent");
  const std::vector<Record> one(1);
  for (double held = 0; sorter.spill_bytes(held + 1) == 0; ++held) sorter.add(one);
  EXPECT_THAT([&] { sorter.add(one); }, ThrowsMessage<Error>(HasSubstr("absent")));
}

TEST(RowFormat, WritesTheColumnsThatApply) {
  Labels labels{{3, 10}, {"rs1", "rs2"}, {"1", "X"}, {100, 5'000'000'000}, {{"A", "G"}, {"C", "CTT"}}};
  const std::vector<Record> records{{.i = 0, .j = 1, .value = 0.1F, .shared = 379, .allele_j = 1}};
  EXPECT_EQ(text_of({labels, RowKind::alleles}, records),
            "i\tj\tid_i\tid_j\tchrom_i\tpos_i\tchrom_j\tpos_j\tallele_i\tallele_j\tvalue\tn\n"
            "3\t10\trs1\trs2\t1\t100\tX\t5000000000\tA\tCTT\t0.1\t379\n");
  labels = {labels.records, labels.ids, {}, {}, {}};
  EXPECT_EQ(text_of({labels, RowKind::low_high}, records),
            "i\tj\tid_i\tid_j\tallele_i\tallele_j\tvalue\tn\n3\t10\trs1\trs2\tlow\thigh\t0.1\t379\n");
  EXPECT_EQ(text_of({labels, RowKind::single_value}, records),
            "i\tj\tid_i\tid_j\tvalue\n3\t10\trs1\trs2\t0.1\n");
  EXPECT_THAT(text_of({labels, RowKind::double_value}, records), HasSubstr("\t0.10000000149011612\n"));
}

TEST(RowFormat, KeepsAnAwkwardLabelInOneCell) {
  const Labels labels{{0, 1}, {"a\tb\nc", "5\" nail"}, {}, {}, {}};
  EXPECT_THAT(text_of({labels, RowKind::single_value}, {{.i = 0, .j = 1, .value = 1}}),
              HasSubstr("0\t1\t\"a\tb\nc\"\t\"5\"\" nail\"\t1\n"));
}

TEST(RowFormat, ValuesReadBackAndHaveNoSpareDigit) {
  const RowFormat format(numbered_labels(), RowKind::single_value);
  std::mt19937 random(2);
  std::string buffer;
  for (int trial = 0; trial < 20'000; ++trial) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random() % 0x4100'0000 + 1));
    const Record record{.i = 0, .j = 1, .value = value};
    const std::string_view row = format.format({&record, 1}, buffer);
    ASSERT_GE(std::ssize(row), format.shortest_row());
    const std::string text(row.substr(row.rfind('\t') + 1));
    ASSERT_EQ(std::strtof(text.c_str(), nullptr), value) << text;

    std::string digits = text.substr(0, text.find_first_of("e\n"));
    std::erase(digits, '.');
    if (const auto count = digits.size() - digits.find_first_not_of('0'); count > 1) {
      ASSERT_NE(std::strtof(fmt::format("{:.{}e}", value, count - 2).c_str(), nullptr), value) << text;
    }
  }
}

std::string read_gzip(const std::filesystem::path& path, std::size_t most) {
  std::string text(most, '\0');
  gzFile file = gzopen(path.c_str(), "rb");
  text.resize(std::max(gzread(file, text.data(), static_cast<unsigned>(most)), 0));
  EXPECT_FALSE(gzdirect(file));
  EXPECT_EQ(gzclose(file), Z_OK);
  return text;
}

TEST(TextWriter, BytesDoNotDependOnTheBatches) {
  const test::ScratchFolder folder;
  const RowFormat format(numbered_labels(), RowKind::low_high);
  std::mt19937 random(3);
  for (const Index count : {0, 1, 4096, 110'000}) {
    const std::vector<Record> records = sorted_records(count);
    const auto write = [&](Compression compression) {
      std::string bytes;
      TextWriter writer(format, compression, [&](std::string_view more) { bytes += more; });
      in_random_batches(records, random, [&](auto batch) { writer.write(batch); });
      writer.finish();
      return bytes;
    };
    const std::string expected = text_of(format, records);
    EXPECT_TRUE(write(Compression::none) == expected) << count;
    const std::string compressed = write(Compression::gzip);
    EXPECT_TRUE(write(Compression::gzip) == compressed) << count;
    EXPECT_TRUE(read_gzip(folder.write("rows.gz", compressed), expected.size() + 1) == expected) << count;
  }
}

TEST(ResultWriter, AllowsTheLimitAndNotAByteMore) {
  const test::ScratchFolder folder;
  const RowFormat format(numbered_labels(), RowKind::alleles);
  const std::vector<Record> records = sorted_records(1000);
  const auto write = [&](Index limit, Index memory) {
    File file = File::create(folder / "rows.tsv");
    ResultWriter writer(format, file,
                        {.sort_memory = memory, .scratch_folder = folder.path(), .max_output = limit});
    writer.add(records);
    writer.finish([](Index, Index) {});
  };
  const std::string text = text_of(format, records);
  write(std::ssize(text), 1 << 20);
  EXPECT_EQ(folder.read("rows.tsv"), text);
  EXPECT_THAT(
      [&] { write(std::ssize(text) - 1, 1 << 20); },
      ThrowsMessage<Error>(AllOf(HasSubstr("1,000 rows"), HasSubstr("--top"), HasSubstr("--max-output"))));
  EXPECT_THAT([&] { write(std::ssize(text), 1000); }, ThrowsMessage<Error>(HasSubstr("of disk to sort")));
}

TEST(DefinedPairs, LeaveOutThoseThatMayBeUndefined) {
  const auto at_least = [](double wanted) { return [wanted](double pairs) { return pairs >= wanted; }; };
  const std::vector<float> values{0, 0, 0, 1};
  const MemorySource<float> three_of_zeros(values, 4, 1);
  EXPECT_TRUE(surely_has_defined_pairs(three_of_zeros, at_least(3)));
  EXPECT_FALSE(surely_has_defined_pairs(three_of_zeros, at_least(4)));

  std::vector<CallWord> calls(3, missing_word);
  set_call(&calls[0], 0, Call::low);
  set_call(&calls[1], 1, Call::low);
  set_call(&calls[2], 1, Call::middle);
  const MemorySource<CallWord> one_apart(calls, 3, 2);
  EXPECT_TRUE(surely_has_defined_pairs(one_apart, at_least(1)));
  EXPECT_FALSE(surely_has_defined_pairs(one_apart, at_least(2)));
}

TEST(HistogramText, HasARowForEveryBucket) {
  EXPECT_EQ(histogram_text({{"LL", "HH"}, {0, 0, 5, 6'000'000'000}}),
            "min\tLL\tHH\n0.000\t0\t0\n0.001\t5\t6000000000\n");
}

}  // namespace
}  // namespace komet::detail
