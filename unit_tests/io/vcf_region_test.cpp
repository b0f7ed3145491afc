#include <array>
#include <cstdlib>
#include <random>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <htslib/bgzf.h>
#include <htslib/vcf.h>
#include <zlib.h>

#include <komet/io/detail/read/vcf_pieces.hpp>
#include <komet/io/detail/tasks.hpp>

#include "reading.hpp"
#include "support/scratch_folder.hpp"

namespace {
bool htslib_may_leak = false;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): LeakSanitizer's own name.
extern "C" int __lsan_is_turned_off() { return int{htslib_may_leak}; }

namespace komet::test {
namespace {

/// Sorted records with all that bears on numbers and labels: skipped ones, IDs that are repeated far away or
/// look like those that Komet makes, shared positions, and deletions that reach into a region.
std::string awkward_vcf(unsigned seed, const Strings& contigs, int records, int step = 400) {
  std::mt19937 random(seed);
  std::string text =
      "##fileformat=VCFv4.2\n##FILTER=<ID=q10,Description=\"\">\n##INFO=<ID=END,Number=1,Type=Integer,"
      "Description=\"\">\n"
      "##FORMAT=<ID=GT,Number=1,Type=String,Description=\"\">\n##FORMAT=<ID=GQ,Number=1,Type=Integer,"
      "Description=\"\">\n";
  // The header has one contig more, and another order.
  text += "##contig=<ID=absent>\n";
  for (const std::string& name : std::views::reverse(contigs))
    text += fmt::format("##contig=<ID={}>\n", name);
  text += "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT";
  constexpr int samples = 35;
  for (int sample = 0; sample < samples; ++sample) text += fmt::format("\ts{}", sample);
  constexpr std::array alternates{"G", "G", "G", "G", "G", "G", "G,T", "G,*", "<DEL>", "<NON_REF>"};
  for (const std::string& contig : contigs) {
    Index position = 1;
    for (int record = 0; record < records; ++record) {
      position += step * static_cast<Index>(random() % 3);
      const std::array ids{std::string("."), fmt::format("rs{}", random() % (Index{records} * 4)),
                           fmt::format("{}:{}:A:G", contig, 1 + step * (random() % records))};
      const std::string_view alternate = alternates[random() % alternates.size()];
      const bool has_calls = random() % 20 != 0;
      text += fmt::format("\n{}\t{}\t{}\tA\t{}\t.\t{}\t{}\t{}", contig, position, ids[random() % 3],
                          alternate, random() % 8 == 0 ? "q10" : "PASS",
                          alternate == "<DEL>" ? fmt::format("END={}", position + Index{20} * step) : ".",
                          has_calls ? "GT" : "GQ");
      for (int sample = 0; sample < samples; ++sample) {
        const bool has_third = alternate.size() == 3 && random() % 50 == 0;
        text += has_calls ? fmt::format("\t{}/{}", random() % 2, has_third ? 2 : random() % 2) : "\t9";
      }
    }
  }
  return text + "\n";
}

class VcfRegion : public testing::Test {
 protected:
  VcfRegion() { use_cache(folder / "cache"); }
  void TearDown() override { ::unsetenv("XDG_CACHE_HOME"); }  // NOLINT(concurrency-mt-unsafe)

  static void use_cache(const std::filesystem::path& path) {
    ::setenv("XDG_CACHE_HOME", path.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
  }

  /// Writes in small blocks, which for text end anywhere in a line. `index` is `.tbi` or `.csi`.
  void write(const std::string& name, const std::string& text, std::string_view index = ".tbi") {
    path = folder / name;
    if (name.ends_with(".bcf")) {
      write_bcf(text);
    } else {
      BGZF* const file = bgzf_open(path.c_str(), "w1");
      for (std::size_t at = 0; at < text.size(); at += 3001) {
        const std::string block = text.substr(at, 3001);
        EXPECT_EQ(bgzf_write(file, block.data(), block.size()), std::ssize(block));
        EXPECT_EQ(bgzf_flush(file), 0);
      }
      EXPECT_EQ(bgzf_close(file), 0);
    }
    if (!index.empty()) {
      EXPECT_EQ(bcf_index_build(path.c_str(), index == ".csi" ? 12 : 0), 0);
    }
    plain = folder.write("plain-" + name, folder.read(name));
  }

  void write_bcf(const std::string& text) const {
    htsFile* const from = hts_open(folder.write("from.vcf", text).c_str(), "r");
    htsFile* const to = hts_open(path.c_str(), "wb1");
    bcf_hdr_t* const header = bcf_hdr_read(from);
    bcf1_t* const record = bcf_init();
    EXPECT_EQ(bcf_hdr_write(to, header), 0);
    for (int number = 1; bcf_read(from, header, record) == 0; ++number) {
      EXPECT_EQ(bcf_write(to, header, record), 0);
      EXPECT_EQ(number % 20 == 0 ? bgzf_flush(to->fp.bgzf) : 0, 0);
    }
    bcf_destroy(record);
    bcf_hdr_destroy(header);
    EXPECT_EQ(hts_close(from) | hts_close(to), 0);
  }

  /// All that rows are made of and the filters' counts, or the complaint.
  static Strings outcome_of(const std::filesystem::path& file, const Filters& filters,
                            NoteCounts& notes) try {
    const auto input = open_genotypes(file, {.filters = filters});
    notes = counts_of(input.notes);
    Strings lines = calls_of(*input.source);
    const Labels& labels = input.labels;
    for (std::size_t at = 0; at < lines.size(); ++at) {
      lines[at] += fmt::format(" {} {} {} {} {}", labels.records[at], labels.ids[at], labels.chromosomes[at],
                               labels.positions[at], fmt::join(labels.alleles[at], " "));
    }
    lines.push_back(fmt::format("dropped {} {}", notes["dropped_by_chr"], notes["dropped_by_region"]));
    return lines;
  } catch (const Error& error) {
    const std::string message = error.what();
    const std::size_t start = message.find("--");
    return {start == std::string::npos ? message : message.substr(start, message.find(';') - start)};
  }

  /// Returns the notes of the indexed file.
  NoteCounts expect_as_without_index(const Filters& filters) const {
    NoteCounts notes;
    const Strings expected = outcome_of(plain, filters, notes);
    notes.clear();
    EXPECT_EQ(outcome_of(path, filters, notes), expected)
        << path
        << fmt::format(" {} {}-{}", fmt::join(filters.chromosomes, ","), filters.from_bp.value_or(-1),
                       filters.to_bp.value_or(-1));
    return notes;
  }

  const Filters late{.chromosomes = {"2"}, .from_bp = 250'000, .to_bp = 260'000};
  ScratchFolder folder;
  std::filesystem::path path;
  std::filesystem::path plain;
};

TEST_F(VcfRegion, AnyRegionIsAsWithoutTheIndex) {
  const std::string text = awkward_vcf(1, {"chr2", "chrX", "chr1"}, 500);
  std::mt19937 random(2);
  for (const auto& [name, index] : {std::pair{"a.vcf.gz", ".tbi"}, {"b.vcf.gz", ".csi"}, {"c.bcf", ".csi"}}) {
    write(name, text, index);
    int by_index = 0;
    for (int round = 0; round < 25; ++round) {
      constexpr std::array names{"2", "chr2", "23", "x", "1", "1", "7"};
      Filters filters{.chromosomes = {names[random() % names.size()]}, .pass_only = round % 3 == 0};
      const auto from = static_cast<Index>(random() % 520 * 400 + random() % 3);
      if (round % 7 != 0) filters.from_bp = from;
      if (round % 5 != 0) filters.to_bp = from + static_cast<Index>(random() % 50 * 400);
      const NoteCounts notes = expect_as_without_index(filters);
      EXPECT_FALSE(notes.contains("unfit_index"));
      by_index += int{notes.contains("outside_region")};
    }
    EXPECT_GT(by_index, 12);
    expect_as_without_index({.chromosomes = {"2"}, .from_bp = 2, .to_bp = 3});
  }
}

TEST_F(VcfRegion, ThreadsReadAWholeFileAsOneDoes) {
  // Plain gzip can only be read from its start.
  const auto by_one = [&](const std::string& text, NoteCounts& notes) {
    gzFile file = gzopen((folder / "a.vcf.gz").c_str(), "w0");
    EXPECT_EQ(gzwrite(file, text.data(), static_cast<unsigned>(text.size())), std::ssize(text));
    EXPECT_EQ(gzclose(file), Z_OK);
    return outcome_of(folder / "a.vcf.gz", {}, notes);
  };
  const std::string text = awkward_vcf(5, {"1", "2"}, 9000);
  // A piece then ends elsewhere than the next one starts.
  std::string spaced;
  for (const char letter : text) spaced.append(letter == '\n' ? 40 : 1, letter);
  NoteCounts expected_notes;
  const Strings expected = by_one(text, expected_notes);
  for (const std::string name : {"a.vcf.gz", "spaced.vcf.gz", "a.bcf", "a.vcf"}) {
    if (name == "a.vcf") {
      path = folder.write(name, text);
    } else {
      write(name, name.starts_with("spaced") ? spaced : text, "");
    }
    NoteCounts notes;
    EXPECT_TRUE(outcome_of(path, {}, notes) == expected) << name;
    EXPECT_EQ(notes, expected_notes) << name;
    EXPECT_EQ(detail::read_vcf_in_pieces(path, {}).has_value(), detail::worker_count() > 1) << name;
  }

  std::string faulty = text;
  faulty.replace(faulty.find("\t0/1", text.size() / 2), 4, "\t0/x");
  const Strings complaint = by_one(faulty, expected_notes);
  EXPECT_THAT(complaint, testing::ElementsAre(testing::HasSubstr("0/x")));
  write("a.vcf.gz", faulty, "");
  EXPECT_EQ(outcome_of(path, {}, expected_notes), complaint);
}

TEST_F(VcfRegion, ChromosomesAreJudgedAmongAllTheFilesNames) {
  for (const Strings& contigs :
       {Strings{"X", "23", "1", "24"}, {"1", "27", "X", "25"}, {"chr1", "23", "1", "MT"}}) {
    write("a.vcf.gz", awkward_vcf(3, contigs, 20));
    for (const char* const wanted : {"X", "23", "1-X", "24-X", "22-26", "M", "27", "1", "X-1"}) {
      expect_as_without_index({.chromosomes = {wanted}});
      expect_as_without_index({.chromosomes = {wanted}, .from_bp = 2000});
    }
  }
}

TEST_F(VcfRegion, AfterOnePassNothingElseIsRead) {
  write("a.vcf.gz", awkward_vcf(4, {"2"}, 8000, 50));
  EXPECT_EQ(expect_as_without_index(late).at("tallied_records"), 8000);
  EXPECT_FALSE(expect_as_without_index(late).contains("tallied_records"));

  // Blocks before and after the region are damaged, between the stretches that tell a file's version.
  std::string bytes = folder.read("a.vcf.gz");
  const auto written = std::filesystem::last_write_time(path);
  for (const std::size_t gap : {3, 13}) bytes[(bytes.size() - 16384) * gap / 15 + 16384 + 100] ^= 1;
  folder.write("a.vcf.gz", bytes);
  std::filesystem::last_write_time(path, written);
  expect_as_without_index(late);
  expect_refusal([&] { open_genotypes(path); }, {"truncated or damaged"});
}

TEST_F(VcfRegion, ACutOrChangedIndexIsNotParsed) {
  write("a.vcf.gz", awkward_vcf(8, {"2"}, 3000, 2000), ".csi");
  const std::string whole = folder.read("a.vcf.gz.csi");
  for (std::size_t eighth = 1; eighth < 8; ++eighth) {
    std::string changed = whole;
    changed[whole.size() * eighth / 8] ^= 4;
    folder.write("a.vcf.gz.csi", eighth % 2 == 0 ? changed : whole.substr(0, whole.size() * eighth / 8));
    EXPECT_TRUE(expect_as_without_index(late).contains("unfit_index"));
  }
}

TEST_F(VcfRegion, AnIndexOfAnotherFileIsFoundOut) {
  write("other.vcf.gz", awkward_vcf(5, {"1", "2"}, 900, 330));
  write("a.vcf.gz", awkward_vcf(6, {"1", "2"}, 800), "");
  for (const std::string& index : {folder.read("other.vcf.gz.tbi"), std::string("no index")}) {
    folder.write("a.vcf.gz.tbi", index);
    EXPECT_TRUE(expect_as_without_index(late).contains("unfit_index"));
  }
  // Nor does an index make a file sorted.
  for (const Strings& contigs : {Strings{"2", "1", "2"}, {"2", "2"}}) {
    write("a.vcf.gz", awkward_vcf(7, contigs, 700), "");
    EXPECT_FALSE(expect_as_without_index(late).contains("outside_region"));
  }
}

TEST_F(VcfRegion, TheCacheOnlySavesTime) {
  write("a.vcf.gz", awkward_vcf(8, {"1", "2"}, 700));
  expect_as_without_index(late);
  const std::filesystem::path tally = *std::filesystem::directory_iterator(folder / "cache/komet/tallies");
  const std::string whole = folder.read(tally);
  std::string flipped = whole;
  flipped[8] ^= 1;
  for (const std::string& damaged : {whole.substr(0, whole.size() / 2), flipped}) {
    folder.write(tally, damaged);
    EXPECT_TRUE(expect_as_without_index(late).contains("tallied_records"));
  }
  write("a.vcf.gz", awkward_vcf(9, {"1", "2"}, 700));
  EXPECT_TRUE(expect_as_without_index(late).contains("tallied_records"));
  use_cache(path / "below a file");
  EXPECT_TRUE(expect_as_without_index(late).contains("tallied_records"));
}

TEST_F(VcfRegion, AncestryStillSeesAllTheVariants) {
  write("a.vcf.gz", awkward_vcf(10, {"1", "2"}, 100));
  for (const std::filesystem::path& remove : {std::filesystem::path(), folder.write("remove.txt", "s3\n")}) {
    const InputOptions options{.filters = {.chromosomes = {"2"}, .remove = remove, .pass_only = true}};
    EXPECT_EQ(calls_of(open_genotypes(path, options).source->unfiltered()),
              calls_of(open_genotypes(plain, options).source->unfiltered()));
  }
}

TEST_F(VcfRegion, ADamagedFileIsRefused) {
  htslib_may_leak = true;  // The threads of 1.16 lose 32 bytes at a block that they cannot inflate.
  write("a.vcf.gz", awkward_vcf(11, {"1", "2"}, 700));
  const std::string whole = folder.read("a.vcf.gz");
  std::string flipped = whole;
  flipped[whole.size() * 3 / 4] ^= 1;
  for (const std::string& damaged : {whole.substr(0, whole.size() / 2), flipped}) {
    folder.write("a.vcf.gz", damaged);
    expect_refusal([&] { open_genotypes(path, {.filters = late}); }, {"a.vcf.gz", "truncated or damaged"});
  }
}

}  // namespace
}  // namespace komet::test
