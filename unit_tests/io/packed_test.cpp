#include <atomic>
#include <random>

#include <fmt/format.h>

#include <komet/io/detail/files/byte_store.hpp>
#include <komet/io/detail/read/matrix_source.hpp>
#include <komet/io/detail/read/packed_calls.hpp>
#include <komet/io/read/comet_binary.hpp>

#include "reading.hpp"
#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

using namespace std::string_literals;

std::string random_bytes(Index count) {
  std::mt19937 random(count);
  std::string bytes(count, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

/// `meanings` spells the four codes in order.
Strings decode(std::string_view bytes, Index samples, std::string_view meanings) {
  Strings vectors;
  for (; !bytes.empty(); bytes.remove_prefix((samples + 3) / 4)) {
    std::string& vector = vectors.emplace_back();
    for (Index sample = 0; sample < samples; ++sample)
      vector += meanings[bytes[sample / 4] >> 2 * (sample % 4) & 3];
  }
  return vectors;
}

class Plink : public testing::Test {
 protected:
  std::filesystem::path write(Index variants, Index samples, const std::string& bed) const {
    std::string bim;
    std::string fam;
    for (Index variant = 0; variant < variants; ++variant)
      bim += fmt::format("1\tv{0}\t0\t{0}\tG\tA\n", variant);
    for (Index sample = 0; sample < samples; ++sample) fam += fmt::format("f s{} 0 0 1 -9\n", sample);
    folder.write("x.bim", bim);
    folder.write("x.fam", fam);
    return folder.write("x.bed", bed);
  }

  void expect_refused(const Strings& parts) const {
    expect_refusal([&] { open_genotypes(folder / "x.bed"); }, parts);
  }

  ScratchFolder folder;
  std::string magic = "\x6C\x1B\x01";
};

TEST_F(Plink, ReadsRaggedSizesWhateverThePaddingHolds) {
  for (const Index samples : {1, 3, 4, 31, 32, 33, 63, 64, 65, 20'001}) {
    const std::string bytes = random_bytes(70 * ((samples + 3) / 4));
    const auto input = open_genotypes(write(70, samples, magic + bytes));
    EXPECT_EQ(calls_of(*input.source, 61), decode(bytes, samples, "2.10")) << samples;
    expect_parts_agree(*input.source);
  }
}

TEST_F(Plink, LabelsAreUniqueAndAlleleZeroIsTheSixthColumn) {
  const auto path = write(5, 4, magic + "abcde");
  folder.write("x.bim",
               "1 . 0 5 G A\r\nX rs1 0 1e+05 T C\r\n\r\n2 rs1 0 7 T C\r\n1 . 0 5 G A\r\n3 rs2 0.5 9 0 C");
  const auto input = open_genotypes(path);
  EXPECT_EQ(input.labels.ids, Strings({"1:5:A:G", "X:100000:C:T", "2:7:C:T", "1:5:A:G_2", "rs2"}));
  EXPECT_EQ(input.labels.chromosomes, Strings({"1", "X", "2", "1", "3"}));
  EXPECT_THAT(input.labels.positions, testing::ElementsAre(5, 100'000, 7, 5, 9));
  EXPECT_THAT(input.labels.records, testing::ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(input.labels.alleles[0], testing::ElementsAre("A", "G"));
  EXPECT_EQ(counts_of(input.notes),
            NoteCounts({{"renamed_ids", 4}, {"called_unnamed_alleles", 1}, {"unended_bim", 1}}));
}

TEST_F(Plink, AFamilyIdMayStartLikeAComment) {
  const auto path = write(1, 3, magic + "a");
  folder.write("x.fam", "#FID IID PAT MAT SEX PHENO\n# made by hand 2 days ago\n#7 s 0 0 2 -9\n" +
                            folder.read("x.fam"));
  EXPECT_EQ(open_genotypes(path).source->sample_count(), 4);
}

TEST_F(Plink, RefusesABedThatDoesNotFit) {
  write(2, 9, magic + "abcde");
  expect_refused({"x.bed", "9 bytes expected and 8 found", "2 variants, 9 samples"});
  write(1, 4, "\x6C\x1B\x00z"s);
  expect_refused({"sample-major", "--make-bed"});
  write(1, 4, "chr1\t1\t2\n");
  expect_refused({"not a PLINK"});
}

TEST_F(Plink, RefusesBadCompanions) {
  write(1, 5, magic + "ab");
  folder.write("x.fam", "FID IID PAT MAT SEX PHENOTYPE\n" + folder.read("x.fam"));
  expect_refused({"x.fam", "line 1", "header"});
  folder.write("x.bim", "CHR SNP CM BP A1 A2\n");
  expect_refused({"x.bim", "line 1", "'BP'"});
  folder.write("x.bim", "1 a 0 5 G A note\n1 snp 2 0 6 G A\n");
  expect_refused({"x.bim", "line 2 has more than 6"});
  folder.write("x.bim", "1 a 0 5 G A\n1 b 0 6\n");
  expect_refused({"x.bim", "line 2 has 4 of the 6"});
  std::filesystem::remove(folder / "x.fam");
  expect_refused({"x.fam is missing"});
}

TEST(CometBinary, ReadsEachCoding) {
  const ScratchFolder folder;
  for (const Index samples : {1, 5, 32, 67}) {
    const std::string bytes = random_bytes(9 * ((samples + 3) / 4));
    const auto path = folder.write("calls.bin", bytes + "extra");
    const auto calls = [&](CometCoding coding) {
      return calls_of(*open_comet_calls(path, 9, samples, coding), 4);
    };
    EXPECT_EQ(calls(CometCoding::ccc_dense), decode(bytes, samples, "0112"));
    EXPECT_EQ(calls(CometCoding::ccc_sparse), decode(bytes, samples, "01.2"));
    EXPECT_EQ(calls(CometCoding::duo), decode(bytes, samples, "02.2"));
  }
}

TEST(CometBinary, ReadsValuesAndRefusesAShortFile) {
  const ScratchFolder folder;
  const std::vector<double> values{1, 2.5, 0, -4, 5, 6};
  const auto path = folder.write("values.bin", {reinterpret_cast<const char*>(values.data()), 48});
  EXPECT_EQ(read_all(*open_comet_values<double>(path, 3, 2), 2), values);
  expect_parts_agree(*open_comet_values<double>(path, 3, 2));
  expect_refusal([&] { open_comet_values<float>(path, 7, 2); }, {"values.bin", "48 bytes", "7 vectors"});
  expect_refusal<UsageError>([&] { open_comet_calls(path, 1, 0, CometCoding::duo); }, {"0 samples"});
}

class CountedZeros final : public detail::ByteSource {
 public:
  explicit CountedZeros(std::atomic<Index>& count) : count_(count) {}

  void read_at(Index /*offset*/, std::span<std::byte> bytes) const override {
    std::ranges::fill(bytes, std::byte{});
    count_ += std::ssize(bytes);
  }

 private:
  std::atomic<Index>& count_;
};

TEST(Part, CostsOnlyItsOwnBytes) {
  std::atomic<Index> count = 0;
  std::vector<CallWord> words(30);
  detail::read_packed_calls(std::make_unique<CountedZeros>(count), {.vectors = 99, .samples = 999})
      ->read_part({20, 30}, {5, 8}, words);
  EXPECT_EQ(count.exchange(0), 240);
  for (const bool transpose : {false, true}) {
    std::vector<float> cells(30);
    detail::Matrix matrix{"", std::make_unique<CountedZeros>(count), detail::cell_type_of<float>(), 99, 999};
    detail::read_matrix<float>(std::move(matrix), transpose, {})->read_part({20, 30}, {5, 8}, cells);
    EXPECT_EQ(count.exchange(0), 120);
  }
}

TEST(ByteStore, GivesBackAnyPartUnderAnyBudget) {
  const ScratchFolder folder;
  const std::string bytes = random_bytes(100'003);
  std::mt19937 random(1);
  for (const Index memory : {0, 20'000, 90'000, 1 << 30}) {
    detail::ByteStore store(memory, folder.path());
    for (auto rest = std::as_bytes(std::span(bytes)); !rest.empty();) {
      const std::size_t count = std::min<std::size_t>(rest.size(), random() % 9000);
      store.append(rest.first(count));
      rest = rest.subspan(count);
    }
    for (int trial = 0; trial < 50; ++trial) {
      const Index offset = trial == 0 ? 0 : static_cast<Index>(random() % bytes.size());
      std::string part(trial == 0 ? bytes.size() : random() % (bytes.size() - offset), '\0');
      store.read_at(offset, std::as_writable_bytes(std::span(part)));
      ASSERT_TRUE(part == bytes.substr(offset, part.size())) << memory << " " << offset;
    }
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  }
}

TEST(File, FailuresNameThePathAndTheCause) {
  const ScratchFolder folder;
  expect_refusal([&] { detail::File::open(folder / "absent"); }, {"absent", "No such file"});
  expect_refusal([&] { detail::File::open(folder.path()); }, {"Is a directory"});
  expect_refusal([&] { detail::File::temporary(folder / "absent"); }, {"temporary file in", "absent"});
  expect_refusal([] { detail::File::create("/dev/full").write("x"); }, {"/dev/full", "disk is full"});
}

TEST(Formats, FollowTheExtension) {
  EXPECT_EQ(format_of("a.b/x.VCF.GZ"), Format::vcf);
  EXPECT_EQ(format_of("x.txt.gz"), Format::tsv);
  EXPECT_EQ(format_of("x.tab"), Format::tsv);
  EXPECT_EQ(format_of("x.npy"), Format::npy);
  EXPECT_EQ(parse_format("bcf"), Format::bcf);
  EXPECT_EQ(parse_format("xlsx"), std::nullopt);
  expect_refusal<UsageError>([] { format_of("x.gz"); }, {"x.gz", "--format"});
  expect_refusal<UsageError>([] { format_of("-"); }, {"standard input", "--format"});
}

TEST(Formats, GenotypesAreForCccAlone) {
  expect_refusal<UsageError>([] { open_ranked("x.bed"); }, {"DUO", "komet ccc"});
  expect_refusal<UsageError>([] { open_abundances<float>("x.vcf"); }, {"PS", "komet ccc"});
  expect_refusal<UsageError>([] { open_genotypes("x.bed", {.transpose = true}); }, {"--transpose"});
  expect_refusal<UsageError>([] { open_ranked("x.npy", {.drop_columns = {"a"}}); }, {"--drop-column"});
}

}  // namespace
}  // namespace komet::test
