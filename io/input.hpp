#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/core/labels.hpp>
#include <komet/io/filters.hpp>

namespace komet {

struct HeldTable;

enum class Format : std::uint8_t {
  bed,
  vcf,
  bcf,
  csv,
  tsv,
  npy,
  tped,
  comet,  ///< CoMet's binary input.
  pgen,
  mtx,  ///< A Matrix Market file, or a 10x folder that holds one.
  h5,   ///< 10x's HDF5 file.
  biom,
  h5ad,
  held,  ///< No file, but `InputOptions::held`.
};

/// The format that the extension stands for, in any case and with or without `.gz`. `.txt`, `.tab`, those of
/// GEO, GTEx and mothur, and a `.bed` of text are `tsv`, and `.bin` is `comet`. Any other extension is a
/// `UsageError`.
Format format_of(const std::filesystem::path& path);

/// The format of this name, which is that of its enumerator.
std::optional<Format> parse_format(std::string_view name);

/// Whether it can hold nothing else.
constexpr bool holds_genotypes(Format format) {
  return format == Format::bed || format == Format::pgen || format == Format::vcf || format == Format::bcf;
}

/// Whether it is a table or array, whose rows or columns may be the vectors.
constexpr bool has_two_axes(Format format) {
  return !holds_genotypes(format) && format != Format::tped && format != Format::comet;
}

/// How to read a file. Error messages point to each setting by the flag that is given beside it.
struct InputOptions {
  std::optional<Format> format{};          ///< `--format`. Default: `format_of` the path.
  bool transpose = false;                  ///< `--transpose`: a table's or array's columns are the vectors.
  Index memory = Index{1} << 30;           ///< Bytes of parsed input to hold; the rest goes to disk.
  std::filesystem::path scratch_folder{};  ///< Where it goes. Default: the system's temporary folder.

  bool half_calls_as_haploid = false;  ///< `--half-calls-as-haploid`: `0/.` is `0`, not missing.
  bool polyploid_as_missing = false;   ///< `--polyploid-as-missing`: such calls are not refused.
  bool na_as_zero = false;             ///< `--na-as-zero`: PS takes a missing cell as 0, and does not refuse.

  std::optional<char> delimiter{};          ///< `--delimiter`. Default: tab, comma or semicolon, as found.
  bool decimal_comma = false;               ///< `--decimal-comma`: a table writes one and a half as `1,5`.
  Index skip_lines = 0;                     ///< `--skip-lines`: lines to pass over at the top of a table.
  std::optional<bool> header{};             ///< `--header`, `--no-header`. Needed only if it is unclear.
  std::optional<bool> row_labels{};         ///< `--row-labels`, `--no-row-labels`. Likewise.
  std::vector<std::string> drop_columns{};  ///< `--drop-column`, once for each: a table's columns, by name.

  /// False leaves the labels and the samples' names empty, and out the notes on them. That saves their memory
  /// on ranks that write no results.
  bool with_labels = true;
  Filters filters{};
  bool proportions = false;        ///< `--proportions`: PS divides each vector by its sum, after the filters.
  std::optional<Index> vectors{};  ///< `--vectors`: in a `comet` file, which has no header.
  std::optional<Index> samples{};  ///< `--samples`: likewise.
  /// False is `--normalize none`: DUO does not scale a table of counts for its samples' depths, and shuffles
  /// take no account of them.
  bool normalize = true;

  bool gt_as_written = false;  ///< `--gt-as-written`: a VCF's call with no reads counts, and is not missing.
  std::string list_column{};   ///< `--list-column`: where a list has its names. Needed only if it is unclear.

  bool decimal_point = false;  ///< `--decimal-point`: a table's `1.250` is not a thousand, and `1,250` is.
  std::string label_column{};  ///< `--label-column`: a table's labels, by name. Default: its first column.
  std::string last_column{};   ///< `--last-column`: a table's values end with this one.
  std::vector<std::string> drop_rows{};  ///< `--drop-row`, once for each: a table's rows, by label.
  /// `--as-data`, once for each: rows and columns of a table that hold values, whatever they look like.
  std::vector<std::string> as_data{};
  std::string rank{};     ///< `--rank`: the one to read where a table's taxa nest: `genus`, `6`, or `all`.
  std::string measure{};  ///< `--measure`: the one to read where a table has several for each sample.

  std::string layer{};         ///< `--layer`: the matrix to read of a .h5ad. Default: its X.
  std::string feature_type{};  ///< `--feature-type`: the one to read where a 10x table has several.
  /// `--hard-call-threshold`: a .pgen's dosage is a call if it is no further than this from a whole number.
  std::optional<double> hard_call_threshold{};

  /// More files with the same samples, whose vectors follow those of the first.
  std::vector<std::filesystem::path> further_inputs{};
  /// A table in the caller's memory (<komet/io/held_table.hpp>). The path is then only its name in messages.
  std::shared_ptr<const HeldTable> held{};
};

/// For messages: the path, or `chr1.bed (and 21 more files)`.
std::string input_name(const std::filesystem::path& path, const InputOptions& options);

/// A table with a row for each sample. A column goes by its name, or by its number from 1.
struct SampleSheet {
  std::filesystem::path path{};
  std::string sample_column{};  ///< Default: the one that names the input's samples.
  std::string group_column{};   ///< Default: the only one that divides them into groups.
};

/// Something that a reader skipped or decided, and that the user should hear of.
struct InputNote {
  std::string key;   ///< For programs: `multiallelic_sites`.
  Index count = 0;   ///< Above 0.
  std::string text;  ///< For people, with the count: `2 multi-allelic sites skipped`.
  /// The words after a count above 1, by which the notes of several files are summed.
  std::string plural{};
};

template <VectorElement Element>
struct Input {
  std::unique_ptr<BlockSource<Element>> source;  ///< It reads on Kokkos's host threads.
  Labels labels;                                 ///< `records` and `ids` are filled, if `with_labels`.
  std::vector<InputNote> notes;

  // Each of these has one entry a sample of the source, or is empty if the input lacks it.

  std::vector<std::string> samples{};    ///< Their names: PLINK's IID, or a header's. They may repeat.
  std::vector<std::string> families{};   ///< PLINK's FID.
  std::vector<std::string> pedigrees{};  ///< PLINK's father, mother, sex and phenotype, with spaces between.

  /// From a reader that skips records: all the file's, after which those of a further input are numbered.
  /// 0 stands for as many as end with its last vector.
  Index record_count = 0;
};

/// What DUO makes of a cell that is neither low nor high.
enum class Middle : std::uint8_t {
  missing,
  neutral,
  by_format,  ///< Neutral, except in a .tped or CoMet's binary input, which are taken as coded.
};

/// As `--middle` spells it, once `by_format` has been settled.
constexpr std::string_view name_of(Middle middle) {
  return middle == Middle::missing ? "missing" : "neutral";
}

/// How a vector of real values is cut into low and high.
struct Quantiles {
  double share = 0.25;  ///< Of the present cells, at most this share is low, and as many high. In (0, 0.5].
  Middle middle = Middle::by_format;
};

// In all three, the path `-` is standard input. A .npy array's cells are checked as the source reads them.

/// For CCC: genotypes, or a table or array of 0, 1 and 2 copies of allele 1.
Input<CallWord> open_genotypes(const std::filesystem::path& path, const InputOptions& options = {});

/// For DUO: a table or array, with each vector cut into low and high. It reads all the cells, to find the
/// zeros and the depths. `labels.alleles` is empty.
Input<CallWord> open_ranked(const std::filesystem::path& path, const InputOptions& options = {},
                            const Quantiles& quantiles = {});

/// For PS: a table or array of finite values that are not negative. `Real` is `float` or `double`.
template <std::floating_point Real>
Input<Real> open_abundances(const std::filesystem::path& path, const InputOptions& options = {});

}  // namespace komet
