#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/byte_store.hpp>
#include <komet/io/detail/read/genotype_rules.hpp>
#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/matrix_source.hpp>
#include <komet/io/detail/read/table_cell.hpp>
#include <komet/io/detail/read/tped.hpp>
#include <komet/io/detail/read/tped_lines.hpp>

namespace komet::detail {
namespace {

constexpr std::string_view absent = "0";

using Alleles = std::array<std::string_view, 2>;

/// Most tokens are one letter, which needs no call to `memcmp`.
bool same(std::string_view a, std::string_view b) {
  return a.size() == 1 ? b.size() == 1 && a[0] == b[0] : a == b;
}

/// In ASCII order; nothing if there are more than two.
std::optional<Alleles> find_alleles(std::span<const std::string_view> tokens) {
  Alleles alleles{absent, absent};
  for (const std::string_view token : tokens) {
    if (same(token, alleles[0]) || same(token, alleles[1]) || same(token, absent)) continue;
    if (alleles[1] != absent) return std::nullopt;
    alleles[alleles[0] == absent ? 0 : 1] = token;
  }
  if (alleles[1] != absent && alleles[1] < alleles[0]) std::swap(alleles[0], alleles[1]);
  return alleles;
}

void call_line(std::span<const std::string_view> tokens, Index per_sample, const Alleles& alleles,
               GenotypeRules& rules, std::span<CallWord> words) {
  pack_calls(std::ssize(tokens) / per_sample, words, [&](Index sample) {
    // A single token is both the first and the last, and so a homozygote.
    const std::string_view first = tokens[sample * per_sample];
    const std::string_view last = tokens[(sample + 1) * per_sample - 1];
    const Index called = Index{!same(first, absent)} + Index{!same(last, absent)};
    const Index copies = called - Index{same(first, alleles[0])} - Index{same(last, alleles[0])};
    if (called == 2) return call_with_copies(copies);
    return called == 0 ? Call::missing : rules.half_call(copies);
  });
}

/// Finds the lines of a DUO file whose first token in ASCII order is the high one.
class HighTokens {
 public:
  void add(const Alleles& tokens) {
    const std::string first(tokens[0]);
    const bool says_high = to_lower(first) == "h" || to_lower(first) == "high";
    if (tokens[1] != absent) {
      low_.emplace(tokens[says_high ? 1 : 0]);
      high_.emplace(tokens[says_high ? 0 : 1]);
    } else if (!says_high) {
      lone_[first].push_back(std::ssize(swapped_));
    }
    swapped_.push_back(says_high);
  }

  /// As those of genotypes do, whereas low and high have one symbol each.
  [[nodiscard]] bool are_varied_bases() const {
    std::set<std::string> all = low_;
    all.insert(high_.begin(), high_.end());
    const std::set<std::string> bases{"A", "C", "G", "T"};
    return all.size() > 2 && std::ranges::includes(bases, all);
  }

  std::vector<bool> finish() {
    for (const auto& [token, lines] : lone_) {
      for (const Index line : lines) swapped_[line] = high_.contains(token) && !low_.contains(token);
    }
    return std::move(swapped_);
  }

 private:
  std::vector<bool> swapped_;
  std::set<std::string> low_;
  std::set<std::string> high_;
  std::map<std::string, std::vector<Index>> lone_;
};

}  // namespace

Input<CallWord> read_tped(const std::filesystem::path& path, const InputOptions& options, TpedCalls calls,
                          TpedCodes codes) {
  const Index per_sample = calls == TpedCalls::alleles ? 2 : 1;
  TpedLines lines(path, options, per_sample, codes);
  auto store = std::make_unique<ByteStore>(options.memory, options.scratch_folder);
  const auto parse = [&](const TpedLine& line, TpedPart& part) {
    const std::optional<Alleles> alleles = find_alleles(line.tokens);
    if (!alleles && calls != TpedCalls::alleles) {
      throw Error(
          fmt::format("{} has more than two symbols; a .tped for DUO has one for low, one for high and 0 for "
                      "neither. Give numbers as a table, for komet duo to rank",
                      line.place()));
    }
    if (!alleles) {
      ++part.rules.multiallelic_sites;
      return false;
    }
    if (calls == TpedCalls::alleles && *alleles == Alleles{"H", "L"}) {
      throw Error(
          fmt::format("{} has L and H, which are no alleles; this is an input for komet duo", line.place()));
    }
    std::vector<CallWord> words(vector_length<CallWord>(lines.sample_count()));
    part.rules.half_calls_as_haploid = options.half_calls_as_haploid;
    call_line(line.tokens, per_sample, *alleles, part.rules, words);
    part.append(std::as_bytes(std::span(words)).first(packed_size(lines.sample_count())));
    if (calls == TpedCalls::low_high || needs_labels(options)) {
      (calls == TpedCalls::low_high ? part.symbols : part.labels.alleles)
          .push_back({std::string((*alleles)[0]), std::string((*alleles)[1])});
    }
    return true;
  };
  TpedPart whole = lines.read(parse, *store);
  whole.rules.half_calls_as_haploid = options.half_calls_as_haploid;
  HighTokens high_tokens;
  for (const auto& [first, second] : whole.symbols) high_tokens.add({first, second});
  if (whole.kept == 0) {
    throw Error(fmt::format("{}: every line has more than two alleles; a missing allele must be written 0",
                            lines.name()));
  }
  if (high_tokens.are_varied_bases()) {
    throw Error(
        fmt::format("{} holds bases, and not low and high; use komet ccc for genotypes", lines.name()));
  }

  Input<CallWord> input;
  lines.move_labels_to(whole, input);
  whole.rules.report(input.notes);
  input.source = read_packed_calls(
      std::move(store),
      {.vectors = whole.kept, .samples = lines.sample_count(), .swapped = high_tokens.finish()});
  return input;
}

template <class Real>
Input<Real> read_tped_values(const std::filesystem::path& path, const InputOptions& options,
                             const CellRule& rule, TpedCodes codes) {
  TpedLines lines(path, options, 1, codes);
  auto store = std::make_unique<ByteStore>(options.memory, options.scratch_folder);
  const auto parse = [&](const TpedLine& line, TpedPart& part) {
    std::vector<Real> values;
    values.reserve(line.tokens.size());
    bool underflows = false;
    double sum = 0;
    for (const std::string_view token : line.tokens) {
      const std::optional<double> cell = parse_cell(token, options.decimal_comma);
      const double value = rule.normalize(cell.value_or(0));
      if (!cell || !rule.admits(value)) {
        throw Error(fmt::format(
            "{}, sample {}: {} {}", line.place(), values.size() + 1, excerpt(token),
            cell ? rule.objection(value) : "is not a number; correct it, or use komet ccc for alleles"));
      }
      part.missing_cells += Index{std::isnan(*cell)};
      values.push_back(static_cast<Real>(value));
      underflows = underflows || rule.underflows(value);
      sum += value;
    }
    if (underflows && !(rule.bears_underflow() && rule.hides_underflow(sum)))
      throw Error(line.place() + ": its values are too small for single precision; give --precision double");
    part.append(std::as_bytes(std::span(values)));
    return true;
  };
  TpedPart whole = lines.read(parse, *store);

  Input<Real> input;
  lines.move_labels_to(whole, input);
  add_note(input.notes, "missing_cells", whole.missing_cells, "missing cell",
           rule.na_as_zero ? "taken as 0" : "left out");
  input.source = read_matrix<Real>(
      {lines.name(), std::move(store), cell_type_of<Real>(), whole.kept, lines.sample_count()}, false, {});
  return input;
}

template Input<float> read_tped_values(const std::filesystem::path&, const InputOptions&, const CellRule&,
                                       TpedCodes);
template Input<double> read_tped_values(const std::filesystem::path&, const InputOptions&, const CellRule&,
                                        TpedCodes);

}  // namespace komet::detail
