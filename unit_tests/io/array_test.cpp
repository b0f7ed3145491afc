#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include <fmt/format.h>

#include "reading.hpp"
#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class Stored>
std::string bytes_of(const std::vector<Stored>& cells, bool swap = false) {
  std::string bytes(reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(Stored));
  for (auto cell = bytes.begin(); swap && cell != bytes.end(); cell += sizeof(Stored)) {
    std::reverse(cell, cell + sizeof(Stored));
  }
  return bytes;
}

class Array : public testing::Test {
 protected:
  std::filesystem::path write(std::string_view type, std::string_view shape, const std::string& data,
                              bool fortran = false, char version = 1) const {
    const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}  \n",
                                           type, fortran ? "True" : "False", shape);
    std::string start = std::string("\x93NUMPY") + version + '\0' + static_cast<char>(header.size());
    start.resize(version == 1 ? 10 : 12);
    return folder.write("in.npy", start + header + data);
  }

  template <class Stored>
  void expect_type(const std::string& code, const std::vector<Stored>& cells,
                   const std::vector<double>& values) const {
    for (const bool big : {false, true}) {
      const auto path = write((big ? ">" : "<") + code, "1, 3", bytes_of(cells, big), false, big ? 3 : 1);
      EXPECT_EQ(read_all(*open_abundances<double>(path).source), values) << code;
    }
  }

  Strings ranked(const std::vector<double>& row, const Quantiles& quantiles) const {
    return calls_of(
        *open_ranked(write("<f8", fmt::format("1, {}", row.size()), bytes_of(row)), {}, quantiles).source);
  }

  ScratchFolder folder;
};

TEST_F(Array, ReadsEveryTypeInBothByteOrders) {
  expect_type<std::uint16_t>("f2", {0x3E00, 0x0001, 0x7BFF}, {1.5, 0x1p-24, 65504});
  expect_type<float>("f4", {0, 1.5F, 0x1p100F}, {0, 1.5, 0x1p100});
  expect_type<double>("f8", {0, 0.1, 1e300}, {0, 0.1, 1e300});
  expect_type<std::int8_t>("i1", {0, 1, 127}, {0, 1, 127});
  expect_type<std::int16_t>("i2", {0, 1, 300}, {0, 1, 300});
  expect_type<std::int32_t>("i4", {0, 1, 70'000}, {0, 1, 70'000});
  expect_type<std::int64_t>("i8", {0, 1, Index{1} << 40}, {0, 1, 0x1p40});
  expect_type<std::uint8_t>("u1", {0, 1, 255}, {0, 1, 255});
  expect_type<std::uint16_t>("u2", {0, 1, 65'535}, {0, 1, 65'535});
  expect_type<std::uint32_t>("u4", {0, 1, 1U << 31}, {0, 1, 0x1p31});
  expect_type<std::uint64_t>("u8", {0, 1, std::uint64_t{1} << 63}, {0, 1, 0x1p63});
  expect_type<std::uint8_t>("b1", {0, 1, 1}, {0, 1, 1});
}

TEST_F(Array, ReadsBothOrdersEitherWay) {
  for (const auto& [rows, columns] : {std::pair{1, 1}, {65, 63}, {37, 2100}, {3, 40'000}}) {
    std::vector<float> by_row(Index{rows} * columns);
    std::vector<float> by_column(by_row.size());
    for (int cell = 0; cell < rows * columns; ++cell) {
      by_row[cell] = by_column[cell % columns * rows + cell / columns] = static_cast<float>(cell);
    }
    for (const bool fortran : {false, true}) {
      const auto path =
          write("<f4", fmt::format("{}, {}", rows, columns), bytes_of(fortran ? by_column : by_row), fortran);
      const auto input = open_abundances<float>(path);
      EXPECT_TRUE(read_all(*input.source, 50) == by_row) << rows << fortran;
      EXPECT_EQ(input.labels.ids.back(), std::to_string(rows - 1));
      EXPECT_TRUE(read_all(*open_abundances<float>(path, {.transpose = true}).source, 3000) == by_column);
    }
  }
}

TEST_F(Array, GivesPartsOfVectorsInEitherOrder) {
  std::vector<float> cells(300UL * 500);
  std::iota(cells.begin(), cells.end(), 0.0F);
  const auto path = write("<f4", "300, 500", bytes_of(cells));
  for (const bool transpose : {false, true}) {
    expect_parts_agree(*open_abundances<float>(path, {.transpose = transpose}).source);
    expect_parts_agree(*open_abundances<double>(path, {.transpose = transpose}).source);
  }
}

TEST_F(Array, TakesItsLabelsFromTheFilesBesideIt) {
  const auto path = write("|u1", "2, 2", "abcd");
  folder.write("in.npy.rows", "ID,Record\r\n007,4\r\ny,9\r\n");
  folder.write("in.npy.columns", "id\nAcer, red\nash tree\n");
  const auto input = open_ranked(path);
  EXPECT_EQ(input.labels.ids, Strings({"007", "y"}));
  EXPECT_THAT(input.labels.records, testing::ElementsAre(4, 9));
  EXPECT_EQ(input.samples, Strings({"Acer, red", "ash tree"}));
  EXPECT_EQ(open_ranked(path, {.transpose = true}).samples, input.labels.ids);
}

TEST_F(Array, DimensionsPastTheLimitsAreRefused) {
  const auto path = write("|u1", "3000000001, 1", "");
  std::filesystem::resize_file(path, 3'000'001'000);
  expect_refusal([&] { open_ranked(path); }, {"3000000001 vectors", "limit"});
  expect_refusal([&] { open_ranked(path, {.transpose = true}); }, {"3000000001 samples", "limit"});
}

TEST_F(Array, BadCellsAreNamed) {
  const std::string cells = bytes_of<double>({0, 1, 2, 1, 1, not_a_number});
  const auto read = [](const std::filesystem::path& path) { read_all(*open_abundances<float>(path).source); };
  expect_refusal([&] { read(write("<f8", "2, 3", cells)); }, {"in.npy", "row 1, column 2", "--na-as-zero"});
  expect_refusal([&] { read(write("<f8", "3, 2", cells, true)); }, {"row 2, column 1"});
  expect_refusal([&] { read(write("|i1", "1, 2", "\x01\xFF")); }, {"column 1", "-1 is negative"});
  expect_refusal([&] { calls_of(*open_genotypes(write("|i1", "1, 2", "\x01\x03")).source); },
                 {"3 is not a genotype"});

  const auto path = write("<f8", "2, 3", cells);
  EXPECT_EQ(read_all(*open_abundances<float>(path, {.na_as_zero = true}).source).back(), 0);
  EXPECT_EQ(calls_of(*open_genotypes(path).source), Strings({"012", "11."}));
}

TEST_F(Array, CellsThatNeedNoConversionAreStillChecked) {
  const auto read = [&](float cell) {
    return read_all(*open_abundances<float>(write("<f4", "1, 3", bytes_of<float>({1, cell, 2}))).source)[1];
  };
  EXPECT_EQ(read(std::numeric_limits<float>::max()), std::numeric_limits<float>::max());
  EXPECT_FALSE(std::signbit(read(-0.0F)));
  expect_refusal([&] { read(HUGE_VALF); }, {"column 1", "infinite"});
  expect_refusal([&] { read(std::nanf("")); }, {"missing"});
  expect_refusal([&] { read(-std::numeric_limits<float>::max()); }, {"negative"});
}

TEST_F(Array, BadHeadersAreRefused) {
  const auto expect_refused = [](const std::filesystem::path& path, const std::string& part) {
    expect_refusal([&] { open_ranked(path); }, {"in.npy", part});
  };
  expect_refused(write("<f8", "4611686018427387904, 4611686018427387904", "12345678"), "only 8 bytes");
  expect_refused(write("<f4", "2,", "12345678"), "two-dimensional");
  expect_refused(write("<f4", "1, 1, 2", "12345678"), "two-dimensional");
  expect_refused(write("<f4", "99999999999, 0", ""), "not empty");
  expect_refused(write("<c8", "1, 1", "12345678"), "'<c8'");
  expect_refused(write("<f4", "1, 1", "1234", false, 4), "version 4");
  expect_refused(folder.write("in.npy", "id,a,b\nx,1,2\n"), "numpy.save");

  write("<f4", "1, 1", "1234");
  const std::string whole = folder.read("in.npy");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    expect_refused(folder.write("in.npy", whole.substr(0, size)), "save");
  }
}

std::string rank_by_definition(std::span<const double> row, Index percent, Middle middle) {
  const Index limit =
      percent * std::ranges::count_if(row, [](double cell) { return !std::isnan(cell); }) / 100;
  const bool holds_amounts = std::ranges::none_of(row, [](double cell) { return cell < 0; }) &&
                             std::ranges::any_of(row, [](double cell) { return cell > 0; });
  std::string calls;
  for (const double value : row) {
    const bool low = (value == 0 && holds_amounts) ||
                     std::ranges::count_if(row, [&](double cell) { return cell <= value; }) <= limit;
    const bool high = std::ranges::count_if(row, [&](double cell) { return cell >= value; }) <= limit;
    const char between = middle == Middle::neutral ? '1' : '.';
    calls += std::isnan(value) ? '.' : low ? '0' : high ? '2' : between;
  }
  return calls.find_first_of("02") == std::string::npos ? std::string(row.size(), '.') : calls;
}

std::vector<double> tied_rows(Index rows, Index samples) {
  std::mt19937 random(samples);
  std::vector<double> cells(rows * samples);
  for (Index cell = 0; cell < std::ssize(cells); ++cell) {
    const Index row = cell / samples;
    const bool missing = row % 3 == 0 && random() % 4 == 0;
    cells[cell] =
        missing ? not_a_number : static_cast<double>(random() % (1 + row * row)) - (row % 2 == 0 ? 2 : 0);
  }
  return cells;
}

TEST_F(Array, QuantilesFollowTheirDefinition) {
  for (const Index samples : {1, 2, 3, 8, 32, 33, 100, 300}) {
    const std::vector<double> cells = tied_rows(40, samples);
    const auto path = write("<f8", fmt::format("40, {}", samples), bytes_of(cells));
    for (const Index percent : {1, 10, 25, 29, 50}) {
      for (const Middle middle : {Middle::missing, Middle::neutral}) {
        Strings expected;
        for (Index row = 0; row < 40; ++row) {
          expected.push_back(
              rank_by_definition(std::span(cells).subspan(row * samples, samples), percent, middle));
        }
        const auto input =
            open_ranked(path, {.memory = 10'000}, {static_cast<double>(percent) / 100, middle});
        ASSERT_EQ(calls_of(*input.source, 17), expected) << samples << " samples, " << percent << "%";
      }
    }
  }
}

TEST_F(Array, CountsAreRankedAfterScalingForDepth) {
  // Sample s is 8^s times as deep as the first. Row r has twice its share of sample r % 4, and half of the
  // next.
  std::vector<double> cells;
  for (Index row = 0; row < 100; ++row) {
    for (Index sample = 0; sample < 4; ++sample)
      cells.push_back((sample == row % 4 ? 4 : sample == (row + 1) % 4 ? 1 : 2) * (1 << 3 * sample));
  }
  const auto first_row = [&](Index rows, const InputOptions& options = {}) {
    const auto path = write("<f8", fmt::format("{}, 4", rows),
                            bytes_of(std::vector(cells.begin(), cells.begin() + 4 * rows)));
    return calls_of(*open_ranked(path, options).source).front();
  };
  EXPECT_EQ(first_row(100), "2011");
  EXPECT_EQ(first_row(100, {.memory = 1000}), "2011");
  EXPECT_EQ(first_row(100, {.filters = {.extract = folder.write("one.txt", "0\n")}}), "2011");
  EXPECT_EQ(first_row(100, {.normalize = false}), "0112");
  EXPECT_EQ(first_row(99), "0112");
  cells.back() += 0.5;
  EXPECT_EQ(first_row(100), "0112");
}

TEST_F(Array, QuantilesRankInDoubleAndKeepTiesTogether) {
  EXPECT_EQ(ranked({1 + 2e-12, 1, 1 + 3e-12, 1 + 1e-12}, {}), Strings{"1021"});
  EXPECT_EQ(ranked({0, -0.0, 5, HUGE_VAL}, {.middle = Middle::neutral}), Strings{"0012"});
  EXPECT_EQ(ranked({0, 0, 5, -1}, {}), Strings{"1120"});
  EXPECT_EQ(ranked({0, 0, 0, 0}, {}), Strings{"...."});
  EXPECT_EQ(ranked({1, 1, 2, 2}, {.middle = Middle::neutral}), Strings{"...."});
  for (const double share : {0.0, 0.51, not_a_number}) {
    expect_refusal<UsageError>([&] { ranked({1}, {.share = share}); }, {"at most 0.5"});
  }
}

}  // namespace
}  // namespace komet::test
