#include "targets.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include <komet/core/error.hpp>
#include <komet/io/input.hpp>

namespace komet::test {
namespace {

using namespace std::string_literals;

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error("broken promise: "s + promise);
}

template <class Element>
void check(const Input<Element>& input) {
  const Index vectors = input.source->vector_count();
  const Index samples = input.source->sample_count();
  const Labels& labels = input.labels;
  require(vectors > 0 && samples > 0, "an input is not empty");
  require(std::ssize(std::set(labels.ids.begin(), labels.ids.end())) == vectors,
          "each vector has its own ID");
  require(std::ssize(labels.records) == vectors &&
              std::ranges::adjacent_find(labels.records, std::greater_equal()) == labels.records.end(),
          "record numbers rise");
  require(input.samples.empty() || std::ssize(input.samples) == samples, "each sample has a name, or none");

  const Index length = vector_length<Element>(samples);
  std::vector<Element> whole(vectors * length);
  input.source->read({0, vectors}, whole);
  std::vector<Element> part(length - length / 2);
  input.source->read_part({vectors - 1, vectors}, {length / 2, length}, part);
  require(std::equal(part.rbegin(), part.rend(), whole.rbegin()), "a part is that of the whole");
  if constexpr (std::floating_point<Element>) {
    require(std::ranges::all_of(whole, [](Element cell) { return cell >= 0 && std::isfinite(cell); }),
            "abundances are finite and not negative");
  } else {
    for (Index sample = samples; sample < length * calls_per_word; ++sample) {
      require(get_call(whole.data(), sample) == Call::missing, "the padding is missing");
    }
  }
}

/// The first three bytes choose the metric and the options. Then come a list of names and the input's files,
/// with `|` between; the last of them takes all that is left.
bool read_case(std::string_view bytes, const ScratchFolder& folder, std::vector<std::string> files) {
  if (bytes.size() < 3) return false;
  const int metric = bytes[0] & 3;
  const auto is_set = [flags = bytes.substr(1, 2)](int bit) { return (flags[bit / 8] >> bit % 8 & 1) != 0; };
  bytes.remove_prefix(3);
  files.insert(files.begin(), "list");
  for (const std::string& file : files) {
    const std::string_view content = file == files.back() ? bytes : bytes.substr(0, bytes.find('|'));
    bytes.remove_prefix(std::min(content.size() + 1, bytes.size()));
    std::filesystem::remove(folder / file);
    if (!content.empty() || file == files.back()) folder.write(file, content);
  }

  InputOptions options{.transpose = is_set(0),
                       .half_calls_as_haploid = is_set(1),
                       .polyploid_as_missing = is_set(2),
                       .na_as_zero = is_set(3),
                       .decimal_comma = is_set(4)};
  if (is_set(5)) options.header = is_set(1);
  if (is_set(6)) options.row_labels = is_set(2);
  if (is_set(7)) options.drop_columns = {"b"};
  if (is_set(8)) options.filters.keep = folder / "list";
  if (is_set(9)) options.filters.exclude = folder / "list";
  if (is_set(10)) options.filters.chromosomes = {"1-2", "X"};
  if (is_set(11)) options.filters.geno = options.filters.mind = 0.5;
  if (is_set(12)) options.filters.maf = options.filters.hwe = 0.1;
  if (is_set(13)) options.filters.row_prevalence = options.filters.column_prevalence = 0.5;
  options.proportions = is_set(14);

  const std::filesystem::path path = folder / files.back();
  try {
    if (metric == 0) check(open_genotypes(path, options));
    if (metric == 1) check(open_ranked(path, options));
    if (metric == 2) check(open_abundances<float>(path, options));
    if (metric == 3) check(open_abundances<double>(path, options));
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool read_table(std::string_view bytes, const ScratchFolder& folder) {
  return read_case(bytes, folder, {"in.csv"});
}

bool read_variants(std::string_view bytes, const ScratchFolder& folder) {
  const int format = bytes.empty() ? 0 : bytes[0] >> 2 & 3;
  if (format == 0) return read_case(bytes, folder, {"in.bim", "in.fam", "in.bed.rows", "in.bed"});
  return format == 1 ? read_case(bytes, folder, {"in.vcf"})
                     : read_case(bytes, folder, {"in.tfam", "in.tped"});
}

bool read_array(std::string_view bytes, const ScratchFolder& folder) {
  return read_case(bytes, folder, {"in.npy.rows", "in.npy.columns", "in.npy"});
}

/// With labels to fall back on, a size line cannot ask for a large table.
bool read_tenx(std::string_view bytes, const ScratchFolder& folder) {
  folder.write("matrix.mtx.rows", "id\na\nb\nc\n");
  folder.write("matrix.mtx.columns", "id\nx\ny\nz\n");
  return read_case(bytes, folder, {"features.tsv", "barcodes.tsv", "matrix.mtx"});
}

std::string array_of(const std::string& type, const std::string& order, const std::string& cells) {
  const std::string header = "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': (2, 3), }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + cells;
}

}  // namespace

std::vector<FuzzTarget> fuzz_targets() {
  const std::string family = "f a 0 0 1 -9\nf b 0 0 2 1\nf c a b 0 2\n";
  FuzzTarget variants{
      "variants",
      read_variants,
      {"\0\0\035f a\nf b\n|1 v 0 5 G A\nX . 0 1e+05 T CA\n|"s + family +
           "|record\tid\n2\tv\n7\t.\n|\x6C\x1B\x01\x0B\x2E",
       "\x08\2\2w|"s + family + "|1 v 0 5 A A A G 0 G\n2 w 0 6 C C 0 0 T C\n2 x 0 7 A C G G A A\n",
       "\x09\0\0||1 v 0 5 H L 0\n1 w 0 6 H H 0\n"s, "\x0A\x08\0||1 v 0 5 1.5 NA 2\n1 . 0 6 0 3 1e2\n"s}};
#ifdef KOMET_WITH_HTSLIB
  variants.seeds.push_back(
      "\4\4\0|##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\tc\n"
      "1\t5\tv\tA\tG\t.\t.\t.\tGT:DP\t0/1:3\t1\t./0\n1\t6\t.\tA\tG,T\t.\t.\t.\tGT\t0|2\t.\t0/0/1\n"
      "X\t7\t.\tAT\t.\t.\tPASS\tAC=1\tGT\t0|0\t0/1\t0/0/1\n"s);
#endif
  return {
      {"tables",
       read_table,
       {"\2\0\1\"c\"\r\n\"a, 1\"|\xEF\xBB\xBF\"site\",\"a, 1\",b,c\r\n\"x\"\"\",4,0,2.5\r\n007,1,3,2\r\n"s,
        "\3\1\x60|# title\n#OTU ID\ta\tb\ttaxonomy\n101\t1\t100\tk; p\n102\t3\t0\tk\n"s,
        "\1\x90\x08|Survey;;\nid;a;b;c\nx;4,5;NA;-2\n\ny;1;3;\n;;;\n"s,
        "\0\0\x12x|a b c\nx 0 1 2\ny 2 NA 0\n"s, "\2\0\0|,plot,a,b\n0,101,4,1e-3\n1,102,+1,3\n"s}},
      variants,
      {"sparse",
       read_tenx,
       {"\2\1\0|a\tA\tGene Expression\nb\tB\tPeaks\nc\tC\tGene Expression\n|x\ny\n|"
        "%%MatrixMarket matrix coordinate real general\n%\n3 2 4\n3 1 2.5\n1 2 300\n2 2 1\n3 1 1e-3\n"s,
        "\0\0\0|||%%MatrixMarket matrix array integer symmetric\n3 3\n1\n0\n2\n2\n1\n0\n"s}},
      {"arrays",
       read_array,
       {"\0\0\0|||"s + array_of("|u1", "False", "\0\1\2\2\1\0"s),
        "\2\1\1x|record\tid\tchrom\tpos\n1\tx\t1\t5\n4\t\"y\"\t2\t6\n|id\na\nb\nc\n|"s +
            array_of(">f2", "True", "\x3C\0\x40\0\0\0\x42\0\0\1\x3C\0"s),
        "\1\0\0|||"s + array_of("<f4", "False", std::string(24, '\x3F'))}}};
}

}  // namespace komet::test
