#include <algorithm>
#include <filesystem>
#include <memory>
#include <numeric>
#include <random>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <komet/core/memory_source.hpp>
#include <komet/io/detail/join/joining.hpp>
#include <komet/io/detail/prepare/described_source.hpp>

#include "reading.hpp"
#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

class SeveralInputs : public testing::Test {
 protected:
  using Paths = std::vector<std::filesystem::path>;
  using Order = std::vector<Index>;

  /// Cells are 0, 1, 2, or 3 for missing. Each format has a way to skip a record.
  struct Line {
    std::string id;
    bool is_skipped = false;
    std::vector<int> cells{};
  };

  Index below(Index count) { return static_cast<Index>(random_() % count); }

  /// Some IDs repeat, and some are absent. Every third line is kept, so that no three make an empty file.
  void make_lines(Index count, Index samples) {
    lines_.clear();
    for (Index number = 0; number < count; ++number) {
      Line& line = lines_.emplace_back(Line{below(9) == 0 ? "." : fmt::format("v{}", below(4 * count))});
      line.is_skipped = number % 3 != 0 && below(4) == 0;
      line.cells.resize(samples);
      std::ranges::generate(line.cells, [&] { return static_cast<int>(below(10) % 4); });
    }
  }

  std::filesystem::path write_bed(const std::string& stem, Range lines, const Order& order) const {
    std::string bed = "\x6c\x1b\x01";
    std::string bim;
    std::string fam;
    for (const Index sample : order) fam += fmt::format("f s{} 0 0 1 {}\n", sample, 1 + sample % 2);
    for (Index number = lines.begin; number < lines.end; ++number) {
      const Line& line = lines_[number];
      bim += fmt::format("{} {} 0 {} G A\n", 1 + number / 50, line.id, line.is_skipped ? -1 : number + 1);
      std::string packed((order.size() + 3) / 4, '\0');
      for (std::size_t place = 0; place < order.size(); ++place) {
        const int code = std::array{3, 2, 0, 1}[line.cells[order[place]]];
        packed[place / 4] = static_cast<char>(packed[place / 4] | code << 2 * (place % 4));
      }
      bed += packed;
    }
    folder_.write(stem + ".bim", bim);
    folder_.write(stem + ".fam", fam);
    return folder_.write(stem + ".bed", bed);
  }

  std::filesystem::path write_vcf(const std::string& stem, Range lines, const Order& order) const {
    std::string text = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT";
    for (const Index sample : order) text += fmt::format("\ts{}", sample);
    const Strings calls{"\t0/0", "\t0/1", "\t1/1", "\t./."};
    for (Index number = lines.begin; number < lines.end; ++number) {
      const Line& line = lines_[number];
      text += fmt::format("\n{}\t{}\t{}\tA\t{}\t.\t.\t.\tGT", 1 + number / 50, number + 1, line.id,
                          line.is_skipped ? "G,T" : "G");
      for (const Index sample : order) text += calls[line.cells[sample]];
    }
    return folder_.write(stem + ".vcf", text + "\n");
  }

  std::filesystem::path write_table(const std::string& stem, Range lines, const Order& order) const {
    std::string text = "gene";
    for (const Index sample : order) text += fmt::format(",s{}", sample);
    for (Index number = lines.begin; number < lines.end; ++number) {
      text += "\n" + (lines_[number].is_skipped ? "__no_feature" : lines_[number].id);
      for (const Index sample : order)
        text += fmt::format(",{}", lines_[number].cells[sample] * (3 + sample % 11) + number % 2);
    }
    return folder_.write(stem + ".csv", text + "\n");
  }

  /// The whole, and then its parts, of which all but the first may have their samples in any order.
  template <class Write>
  Paths write_whole_and_parts(const Write& write) {
    Order order(lines_.front().cells.size());
    std::iota(order.begin(), order.end(), 0);
    Paths paths{write("whole", Range{0, std::ssize(lines_)}, order)};
    for (Range part; part.end < std::ssize(lines_);) {
      part = {part.end, std::min(part.end + 3 * (4 + below(25)), std::ssize(lines_))};
      paths.push_back(write(fmt::format("part{}", paths.size()), part, order));
      if (below(4) != 0) std::ranges::shuffle(order, random_);
    }
    return paths;
  }

  template <class Open>
  static void expect_as_whole(const Paths& paths, InputOptions options, const Open& open) {
    const auto whole = open(paths[0], options);
    options.further_inputs.assign(paths.begin() + 2, paths.end());
    const auto joined = open(paths[1], options);
    EXPECT_TRUE(read_all(*joined.source) == read_all(*whole.source));
    EXPECT_TRUE(read_all(*joined.source, 7) == read_all(*whole.source));
    EXPECT_TRUE(read_all(joined.source->unfiltered()) == read_all(whole.source->unfiltered()));
    expect_parts_agree(*joined.source);
    EXPECT_EQ(joined.source->depths(), whole.source->depths());
    EXPECT_EQ(joined.labels.records, whole.labels.records);
    EXPECT_EQ(joined.labels.ids, whole.labels.ids);
    EXPECT_EQ(joined.labels.chromosomes, whole.labels.chromosomes);
    EXPECT_EQ(joined.labels.positions, whole.labels.positions);
    EXPECT_EQ(joined.labels.alleles, whole.labels.alleles);
    EXPECT_EQ(joined.samples, whole.samples);
  }

  /// A .tped of one line for each of these .tfam files, in which the samples have 0, 1 and 2 copies of G.
  Input<CallWord> open_with_families(const Strings& families) const {
    Paths paths;
    paths.reserve(families.size());
    for (const std::string& family : families) {
      const std::string stem(1, static_cast<char>('a' + paths.size()));
      if (!family.empty()) folder_.write(stem + ".tfam", family);
      if (family.empty()) std::filesystem::remove(folder_ / (stem + ".tfam"));
      paths.push_back(folder_.write(stem + ".tped", fmt::format("1 {} 0 5 A A A G G G\n", stem)));
    }
    return open_genotypes(paths[0], {.further_inputs = {paths.begin() + 1, paths.end()}});
  }

  /// Lines of a .tfam, from `FID IID` for each sample.
  static std::string founders(const Strings& samples) {
    std::string text;
    for (const std::string& sample : samples) text += sample + " 0 0 0 -9\n";
    return text;
  }

  ScratchFolder folder_;
  std::mt19937 random_{21};
  std::vector<Line> lines_;
};

TEST_F(SeveralInputs, GenotypesAreAsInOneFileForAnyCutsAndOrders) {
  for (const Index samples : {3, 31, 32, 33, 64, 97, 150, 300}) {
    SCOPED_TRACE(samples);
    make_lines(180, samples);
    const Paths paths = write_whole_and_parts([&](const std::string& stem, Range lines, const Order& order) {
#ifdef KOMET_WITH_HTSLIB
      if (below(2) == 0) return write_vcf(stem, lines, order);
#endif
      return write_bed(stem, lines, order);
    });
    expect_as_whole(paths, {}, open_genotypes);
    expect_as_whole(paths, {.memory = 1, .with_labels = false}, open_genotypes);
    const Filters filters{.chromosomes = {"2-3"}, .mind = 0.22, .maf = 0.35};
    if (samples > 3) expect_as_whole(paths, {.filters = filters}, open_genotypes);
  }
}

TEST_F(SeveralInputs, NumbersAreAsInOneFileForAnyCutsAndOrders) {
  for (const Index samples : {20, 45, 70}) {
    SCOPED_TRACE(samples);
    make_lines(240, samples);
    const Paths paths = write_whole_and_parts([&](const std::string& stem, Range lines, const Order& order) {
      return write_table(stem, lines, order);
    });
    expect_as_whole(paths, {.proportions = true}, open_abundances<float>);
    expect_as_whole(paths, {.filters = {.prevalence = 0.8}}, open_abundances<double>);
    expect_as_whole(paths, {}, [](const auto& path, const auto& options) {
      Input<CallWord> input = open_ranked(path, options);
      EXPECT_FALSE(input.source->depths().empty());
      return input;
    });
  }
}

TEST_F(SeveralInputs, MatchesByFamilyWhereBothHaveOne) {
  const std::string twins = founders({"f x", "g x", "g y"});
  EXPECT_EQ(calls_of(*open_with_families({twins, founders({"g x", "f x", "g y"})}).source),
            Strings({"012", "102"}));
  EXPECT_EQ(calls_of(*open_with_families({twins, founders({"0 g_y", "0 f_x", "0 g_x"})}).source),
            Strings({"012", "120"}));
  const std::string repeats = founders({"0 x", "0 x", "0 y"});
  EXPECT_EQ(calls_of(*open_with_families({repeats, repeats}).source), Strings({"012", "012"}));
  expect_refusal([&] { open_with_families({repeats, founders({"0 x", "0 y", "0 x"})}); },
                 {"b.tped", "'x' is repeated"});
  expect_refusal([&] { open_with_families({twins, founders({"f x", "h x", "g y"})}); },
                 {"a.tped ('g x')", "b.tped ('h x')"});

  const Strings files{founders({"0 x", "0 y", "0 z"}), founders({"h z", "f x", "g y"})};
  EXPECT_EQ(open_with_families(files).families, Strings({"f", "g", "h"}));
  expect_refusal([&] { open_with_families({files[0], files[1], founders({"f x", "g y", "f z"})}); },
                 {"b.tped ('h z')", "c.tped ('f z')"});
}

TEST_F(SeveralInputs, MatchesUnnamedSamplesOnlyWithUnnamedOnes) {
  EXPECT_EQ(open_with_families({"", ""}).labels.ids, Strings({"a", "b"}));
  expect_refusal([&] { open_with_families({"", founders({"0 x", "0 y", "0 z"})}); },
                 {"b.tped names its samples", "a.tped does not"});
  expect_refusal(
      [&] {
        open_genotypes(folder_ / "a.tped",
                       {.further_inputs = {folder_.write("two.tped", "1 c 0 9 A A G G\n")}});
      },
      {"two.tped has 2 samples", "a.tped has 3"});
}

TEST_F(SeveralInputs, CompletesPedigreesAndRefusesContradictions) {
  const Strings files{founders({"f x", "f y", "f z"}), "f z x y 1 2\nf x 0 0 0 1\nf y 0 0 0 NA\n"};
  const auto input = open_with_families(files);
  EXPECT_EQ(input.pedigrees, Strings({"0 0 0 1", "0 0 0 -9", "x y 1 2"}));
  EXPECT_EQ(counts_of(input.notes), NoteCounts({{"completed_pedigrees", 2}, {"reordered_files", 1}}));
  expect_refusal([&] { open_with_families({files[1], "f x 0 0 0 2\nf y 0 0 0 1\nf z x y 1 2\n"}); },
                 {"phenotype of sample 'x' is '2'", "b.tped, but '1'", "a.tped"});
}

TEST_F(SeveralInputs, RefusesAListThatMakesNoInput) {
  const auto table = folder_.write("t.csv", "id,a,b\nx,0,1\n");
  const auto with = [&](const std::filesystem::path& other) {
    open_genotypes(table, {.further_inputs = {other}});
  };
  std::filesystem::create_symlink(table, folder_ / "link.csv");
  expect_refusal<UsageError>([&] { with(table); }, {"t.csv is given twice"});
  expect_refusal<UsageError>([&] { with(folder_ / "link.csv"); }, {"link.csv is given twice", "t.csv"});
  expect_refusal<UsageError>([&] { with("x.bed"); }, {"t.csv is a table", "x.bed is not"});
  expect_refusal([&] { with(folder_ / "absent.csv"); }, {"absent.csv", "No such file"});
  expect_refusal([&] { with(folder_.write("u.csv", "id,a,b\ny,0,7\n")); }, {"u.csv: line 2"});
  expect_refusal<UsageError>(
      [&] { open_genotypes("x.vcf", {.filters = {.pass_only = true}, .further_inputs = {"y.tped"}}); },
      {"y.tped: --pass-only"});
}

TEST_F(SeveralInputs, SumsNotesAndDropsRowsOfAnyFile) {
  const auto first = folder_.write("a.csv", "id,p,q\nx,1,NA\ny,2,3\n");
  InputOptions options{
      .na_as_zero = true, .drop_rows = {"y"}, .further_inputs = {folder_.write("b.csv", "id,p,q\nz,NA,4\n")}};
  const auto input = open_abundances<float>(first, options);
  EXPECT_EQ(input.labels.records, std::vector<Index>({0, 2}));
  ASSERT_EQ(input.notes.size(), 2);
  EXPECT_EQ(input.notes[0].text, "1 row dropped: 'y'; in " + first.native());
  EXPECT_EQ(input.notes[1].text, "2 missing cells taken as 0");

  options.drop_columns = {"r"};
  expect_refusal([&] { open_abundances<float>(first, options); }, {"--drop-column 'r' matches nothing"});
  options.drop_columns = {};
  options.drop_rows = {"w"};
  expect_refusal([&] { open_abundances<float>(first, options); }, {"--drop-row 'w' matches nothing"});
}

TEST_F(SeveralInputs, KeepsTheVectorsThatAReaderLeftOutAsUnfiltered) {
  const std::vector<float> cells{1, 2, 3, 4};
  const auto read = [&](const std::filesystem::path& path, Format /*format*/,
                        const InputOptions& /*options*/) {
    const auto first = [&](Index vectors) {
      return std::make_shared<MemorySource<float>>(std::span(cells).first(2 * vectors), vectors, 2);
    };
    auto source = std::make_unique<detail::DescribedSource<float>>(first(1), CallTraits(), nullptr, first(2));
    return Input<float>{
        std::move(source), {}, {}, path.stem() == "a" ? Strings{"x", "y"} : Strings{"y", "x"}};
  };
  const auto input = detail::join_inputs<float>(
      folder_.write("a.csv", ""), {.further_inputs = {folder_.write("b.csv", "")}}, format_of, read);
  EXPECT_EQ(read_all(*input.source), std::vector<float>({1, 2, 2, 1}));
  EXPECT_EQ(read_all(input.source->unfiltered()), std::vector<float>({1, 2, 3, 4, 2, 1, 4, 3}));
}

#ifdef KOMET_WITH_HTSLIB
TEST_F(SeveralInputs, OnlySomeFilesNeedAVector) {
  lines_ = {{"a", true, {0, 1}}, {"b", false, {2, 1}}};
  const auto skipped = write_vcf("skipped", {0, 1}, {0, 1});
  const auto empty = write_vcf("empty", {0, 0}, {1, 0});
  const auto input = open_genotypes(skipped, {.further_inputs = {empty, write_vcf("kept", {1, 2}, {1, 0})}});
  EXPECT_EQ(calls_of(*input.source), Strings{"21"});
  EXPECT_EQ(input.labels.records, std::vector<Index>{1});
  EXPECT_EQ(counts_of(input.notes)["files_without_vectors"], 2);
  expect_refusal([&] { open_genotypes(skipped, {.further_inputs = {empty}}); },
                 {"no file has a usable vector", "1 multi-allelic site"});
}
#endif

}  // namespace
}  // namespace komet::test
