#include <algorithm>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <komet/core/memory_source.hpp>
#include <komet/io/detail/store/chunk_writer.hpp>
#include <komet/io/detail/store/fingerprint.hpp>
#include <komet/io/detail/store/store.hpp>

#include "support/scratch_folder.hpp"
#include "support/stored_labels.hpp"

namespace komet::detail {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Index unit_count = 3;

class StoreFiles : public testing::Test {
 protected:
  void begin(Manifest job) {
    job.blocks = 2;
    job.units = unit_count;
    manifest_ = parse_manifest(establish_manifest(folder_.path(), manifest_text(job)), "manifest");
  }

  /// Unit u has `count` records, of which the values fall as `count` does.
  [[nodiscard]] std::vector<Record> records_of(Index unit, Index count) const {
    std::vector<Record> records;
    records.reserve(count);
    for (Index number = 0; number < count; ++number) {
      records.push_back({.i = unit,
                         .j = 10 + number,
                         .k = manifest_.way == 3 ? manifest_.vectors - 1 : -1,
                         .value = static_cast<double>(count - number) / (manifest_.double_precision ? 3 : 4),
                         .shared = static_cast<std::int32_t>(max_samples - number),
                         .allele_i = static_cast<std::uint8_t>(number & 1),
                         .allele_j = static_cast<std::uint8_t>(number >> 1 & 1),
                         .allele_k = static_cast<std::uint8_t>(number >> 2 & 1)});
    }
    return records;
  }

  void write(std::initializer_list<Index> units, Index count) const {
    ChunkWriter writer(folder_.path(), manifest_, {0, unit_count});
    for (const Index unit : units) {
      writer.add(records_of(unit, count));
      writer.commit(unit, 100, unit, {{"A", "B"}, {0, unit, 0, 0, 0, Index{1} << 40}});
    }
    writer.close();
  }

  [[nodiscard]] std::vector<Record> stored(bool cut_in_tie = false) const {
    std::vector<Record> all;
    const auto keep = [&](std::span<const Record> some) { all.insert(all.end(), some.begin(), some.end()); };
    EXPECT_EQ(StoreReader(folder_.path()).read(keep), cut_in_tie);
    if (!manifest_.top) std::ranges::sort(all, in_index_order);
    return all;
  }

  [[nodiscard]] std::vector<Record> all_records(Index count) const {
    std::vector<Record> all;
    for (Index unit = 0; unit < unit_count; ++unit)
      std::ranges::copy(records_of(unit, count), back_inserter(all));
    return all;
  }

  void open() const { const StoreReader store(folder_.path()); }

  test::ScratchFolder folder_;
  Manifest manifest_;
};

TEST_F(StoreFiles, HoldTriplesOfDoublesWithLargeNumbersInSeveralChunks) {
  begin({.metric = "ps", .way = 3, .double_precision = true, .vectors = Index{1} << 40});
  write({2, 0, 1}, 30'000);
  EXPECT_TRUE(stored() == all_records(30'000));
}

TEST_F(StoreFiles, CountAUnitOnceHoweverOftenItWasDone) {
  begin({.metric = "ccc", .vectors = 99});
  write({0, 1, 0}, 9);
  write({1, 2}, 9);
  EXPECT_EQ(stored(), all_records(9));
  const StoreReader store(folder_.path());
  EXPECT_EQ(store.record_count(), 27);
  EXPECT_EQ(store.compared(), 300);
  EXPECT_EQ(store.undefined(), 3);
  EXPECT_EQ(store.histogram(), (Histogram{{"A", "B"}, {0, 3, 0, 0, 0, Index{3} << 40}}));
}

TEST_F(StoreFiles, MergeTheTopOfEachUnit) {
  for (const Index top : {1, 3, 4, 12, 20}) {
    fs::remove_all(folder_.path());
    begin({.metric = "ccc", .top = top, .vectors = 99});
    write({2, 1, 0}, 4);
    std::vector<Record> expected = all_records(4);
    std::ranges::sort(expected, in_rank_order);
    expected.resize(std::min<Index>(top, 12));
    EXPECT_EQ(stored(top == 1 || top == 4), expected) << top;
  }
}

TEST_F(StoreFiles, CutShortAnywhereAreIncompleteAndNotDamaged) {
  begin({.metric = "ccc", .vectors = 99});
  write({0, 1, 2}, 3);
  const std::string name = chunk_file_names(folder_.path()).front();
  Index most = unit_count - 1;
  for (auto size = static_cast<Index>(fs::file_size(folder_ / name)) - 1; size >= 0; --size) {
    fs::resize_file(folder_ / name, size);
    const StoreContents contents = scan_store(folder_.path(), manifest_);
    const Index done = size_of(contents.units.ranges());
    EXPECT_THAT(most - done, testing::AnyOf(0, 1)) << size;
    EXPECT_EQ(contents.records, 3 * done);
    EXPECT_EQ(contents.first_damage, "");
    most = done;
  }
  EXPECT_THAT([&] { open(); }, ThrowsMessage<Error>(AllOf(HasSubstr("incomplete"), HasSubstr("3 of its 3"),
                                                          HasSubstr("(0-2)"))));
}

TEST_F(StoreFiles, ShowAnyChangedByteAndMendWhenTheUnitIsRedone) {
  begin({.metric = "ccc", .vectors = 99});
  write({0, 1, 2}, 3);
  const std::string name = chunk_file_names(folder_.path()).front();
  const std::string whole = folder_.read(name);
  const auto damage = [&](std::size_t place) {
    std::string bytes = whole;
    bytes[place] = static_cast<char>(bytes[place] ^ 1 << place % 8);
    folder_.write(name, bytes);
  };
  for (std::size_t place = 0; place < whole.size(); ++place) {
    damage(place);
    EXPECT_THAT([&] { open(); }, ThrowsMessage<Error>(AllOf(HasSubstr("damaged"), HasSubstr(name)))) << place;
  }
  write({0, 1, 2}, 3);
  for (std::size_t place = 0; place < whole.size(); ++place) {
    damage(place);
    EXPECT_EQ(stored(), all_records(3)) << place;
  }
}

TEST_F(StoreFiles, OfAnotherJobOrVersionAreRefused) {
  begin({.metric = "ccc", .vectors = 99});
  write({0, 1, 2}, 3);
  std::string text = folder_.read(manifest_name);
  const auto edit = [&](const std::string& from, const std::string& to) {
    folder_.write(manifest_name, text.replace(text.find(from), from.size(), to));
  };
  edit("\"units\": 3", "\"units\": 2");
  EXPECT_THAT([&] { open(); }, ThrowsMessage<Error>(HasSubstr("another job")));
  edit("\"version\": 1", "\"version\": 5");
  EXPECT_THAT([&] { open(); }, ThrowsMessage<Error>(HasSubstr("format version 5")));
  edit("}", "");
  EXPECT_THAT([&] { open(); }, ThrowsMessage<Error>(HasSubstr("manifest.json is damaged")));
}

TEST_F(StoreFiles, KeepLabelsAsTheyAre) {
  const Labels labels{{0, 7}, {"=a\tb\n", ""}, {}, {-1, Index{1} << 53}, {{"A", "<DEL>"}, {"", "\xFF"}}};
  const std::string bytes = test::label_file_of(labels);
  begin({.metric = "ccc", .vectors = 2, .labels_checksum = checksum_of(bytes)});
  folder_.write(labels_name, bytes + 'x');
  EXPECT_THAT([&] { read_labels(folder_.path(), manifest_); }, ThrowsMessage<Error>(HasSubstr("damaged")));
  EXPECT_FALSE(has_labels(folder_.path(), manifest_));
  write_labels(folder_.path(), [&](const auto& take) { take(bytes); });
  EXPECT_TRUE(has_labels(folder_.path(), manifest_));
  const Labels back = read_labels(folder_.path(), manifest_);
  EXPECT_EQ(std::tie(back.records, back.ids, back.chromosomes, back.positions, back.alleles),
            std::tie(labels.records, labels.ids, labels.chromosomes, labels.positions, labels.alleles));
}

TEST(UnitSet, MatchesAListOfFlags) {
  std::mt19937 random(4);
  UnitSet units;
  std::vector<bool> flags(300);
  for (int round = 0; round < 150; ++round) {
    const auto begin = static_cast<Index>(random() % 290);
    const Range added{begin, begin + static_cast<Index>(random() % 6)};
    units.add(added);
    std::fill(flags.begin() + added.begin, flags.begin() + added.end, true);
    for (Index unit = 0; unit < 300; ++unit) ASSERT_EQ(units.contains(unit), flags[unit]);
    const std::vector<Range> missing = units.missing_from({50, 250});
    ASSERT_EQ(size_of(missing), std::count(flags.begin() + 50, flags.begin() + 250, false));
    for (const Range gap : missing) ASSERT_FALSE(flags[gap.begin] || flags[gap.end - 1]);
  }
  units.add({0, 50'000'000});
  EXPECT_THAT(units.ranges(), ElementsAre(Range{0, 50'000'000}));
}

TEST(Fingerprint, AddsUpOverPartsAndShowsAnyChange) {
  std::vector<float> values{1, 2, 3, 4, 5, 6};
  const MemorySource<float> source(values, 3, 2);
  const std::uint64_t whole = fingerprint_of(source, {0, 3});
  EXPECT_EQ(fingerprint_of(source, {0, 1}) + fingerprint_of(source, {1, 1}) + fingerprint_of(source, {1, 3}),
            whole);
  while (std::ranges::next_permutation(values).found) ASSERT_NE(fingerprint_of(source, {0, 3}), whole);
}

}  // namespace
}  // namespace komet::detail
