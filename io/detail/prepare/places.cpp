#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/prepare/places.hpp>
#include <komet/io/detail/tasks.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

std::string plain_name(std::string_view chromosome) {
  std::string name = to_lower(chromosome);
  if (name.starts_with("chr")) name.erase(0, 3);
  return name == "m" ? "mt" : name;
}

/// Whether a plain name is that of no chromosome, but of what could not be given one.
bool means_unknown(std::string_view name) {
  // A number below 1 or a mere sign: PLINK's 0, an array's ---, and ch00 in the assemblies of crops.
  if (const std::size_t mark = name.rfind("ch0"); mark != std::string_view::npos)
    name.remove_prefix(mark + 2);
  if (name.find_first_not_of("0.-?*") == std::string_view::npos || parse_number<Index>(name).value_or(0) < 0)
    return true;
  // A word, alone or before the name of a scaffold, as in UCSC's chrUn_KI270302v1.
  constexpr std::array<std::string_view, 6> words{"un",       "unk",      "unknown",
                                                  "unplaced", "unmapped", "unanchored"};
  const std::string_view word = name.substr(0, name.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
  return name == "na" || std::ranges::find(words, word) != words.end();
}

/// Whether it is a scaffold of a chromosome, with positions of its own, as in UCSC's chr1_KI270706v1_random.
bool is_unlocalized(std::string_view chromosome) {
  return chromosome.ends_with("_random") || chromosome.ends_with("_alt") || chromosome.ends_with("_fix");
}

std::string_view allele_0_of(const Labels& labels, Index vector) {
  return labels.alleles.empty() ? std::string_view() : labels.alleles[vector][0];
}

/// The order of chromosomes in a range: the numbers, and then the letters.
class ChromosomeOrder {
 public:
  /// `present` are the input's plain names.
  explicit ChromosomeOrder(const std::set<std::string>& present) {
    bool is_human = !present.contains(std::to_string(first_code + std::ssize(letters)));
    for (Index letter = 0; letter < std::ssize(letters); ++letter) {
      if (present.contains(std::string(letters[letter])) &&
          present.contains(std::to_string(first_code + letter))) {
        is_human = false;
      }
    }
    first_letter_ = is_human ? first_code : std::numeric_limits<Index>::max() - std::ssize(letters);
  }

  [[nodiscard]] std::optional<Index> rank_of(std::string_view name) const {
    const auto* const letter = std::ranges::find(letters, name);
    return letter == letters.end() ? parse_number<Index>(name) : first_letter_ + (letter - letters.begin());
  }

  [[nodiscard]] bool is_same(std::string_view one, std::string_view other) const {
    return rank_of(one) == rank_of(other);
  }

 private:
  static constexpr std::array<std::string_view, 4> letters{"x", "y", "xy", "mt"};
  static constexpr Index first_code = 23;

  Index first_letter_ = first_code;
};

using RankRange = std::pair<Index, Index>;

/// The first and last rank that an entry of `--chr` stands for; nothing if it is only a name.
std::optional<RankRange> ranks_of(std::string_view wanted, const ChromosomeOrder& order,
                                  const std::set<std::string>& present) {
  const std::string name = plain_name(wanted);
  if (const auto rank = order.rank_of(name)) return RankRange(*rank, *rank);
  const std::size_t dash = wanted.find('-');
  if (dash == std::string_view::npos || present.contains(name)) return std::nullopt;

  const std::string first = plain_name(trim(wanted.substr(0, dash)));
  const std::string last = plain_name(trim(wanted.substr(dash + 1)));
  const auto from = order.rank_of(first);
  const auto to = order.rank_of(last);
  if (from && to && *from <= *to) return RankRange(*from, *to);
  if (!(from || present.contains(first)) || !(to || present.contains(last))) return std::nullopt;
  throw UsageError(
      fmt::format("--chr: {} is no range, which runs up the numbers and then X, Y, XY and MT; name each "
                  "chromosome, with commas between",
                  excerpt(wanted)));
}

/// The plain name of the chromosome that has a scaffold, or else the name itself; empty if it is unknown.
std::string whole_of(const std::string& name) {
  const std::string whole = is_unlocalized(name) ? name.substr(0, name.find('_')) : name;
  return means_unknown(name) || means_unknown(whole) ? "" : whole;
}

/// In every assembly since NCBI36, the pseudo-autosomal regions of the human X lie within these bounds.
constexpr bool is_at_end_of_x(Index position) { return position <= 2'800'000 || position >= 154'000'000; }

/// Gives each of these whole chromosomes a spot without a position. The pseudo-autosomal ends of X are parts
/// of it, with its positions.
std::map<std::string, Spot> number_chromosomes(const std::set<std::string>& present, bool is_25_at_ends) {
  const bool is_human = is_25_at_ends && ChromosomeOrder(present).is_same("xy", "25");
  const std::string x = is_human && present.contains("23") ? "23" : "x";
  const auto joined = [&](const std::string& name) {
    const bool is_end = name == "xy" || name == "par1" || name == "par2";
    return is_end || (is_human && name == "25" && present.contains(x)) ? x : name;
  };
  std::map<std::string, Index> numbers;
  for (const std::string& name : present) numbers[joined(name)];
  for (Index next = 0; auto& [name, number] : numbers) number = next++;

  std::map<std::string, Spot> spots;
  for (const std::string& name : present)
    spots[name] = {.chromosome = numbers[joined(name)], .may_be_autosome = name == "25" && joined(name) == x};
  return spots;
}

}  // namespace

bool has_position(const Labels& labels, Index vector) {
  return is_known_position(labels.positions[vector], allele_0_of(labels, vector));
}

Atlas::Atlas(Index vectors, const std::function<Address(Index)>& address_of, const Crew& crew) {
  // A name's spot is placed if its positions are those of the chromosome.
  std::unordered_map<std::string_view, Spot> of_name;
  std::vector<char> starts_run(vectors);
  for_each_number("komet::find_chromosomes", vectors, [&](Index vector) {
    const bool starts = vector == 0 || address_of(vector).chromosome != address_of(vector - 1).chromosome;
    starts_run[vector] = static_cast<char>(starts);
  });
  for (Index vector = 0; vector < vectors; ++vector) {
    if (starts_run[vector] != 0) of_name.try_emplace(address_of(vector).chromosome);
  }
  std::set<std::string> present;
  for (const auto& [name, spot] : of_name) present.insert(whole_of(plain_name(name)));
  present.erase("");
  crew.show_names(std::vector(present.begin(), present.end()),
                  [&](int /*member*/, std::span<const std::string_view> names) {
                    for (const std::string_view name : names) present.emplace(name);
                  });

  // Zebrafish have an autosome 25, with variants all along it.
  bool is_25_at_ends = true;
  for (Index vector = present.contains("25") ? 0 : vectors; vector < vectors && is_25_at_ends; ++vector) {
    const Address address = address_of(vector);
    is_25_at_ends = is_at_end_of_x(address.position) || plain_name(address.chromosome) != "25";
  }
  const std::map<std::string, Spot> numbered =
      number_chromosomes(present, crew.total(Index{!is_25_at_ends}) == 0);
  for (const auto& [name, spot] : numbered) chromosomes = std::max(chromosomes, spot.chromosome + 1);
  for (auto& [name, spot] : of_name) {
    const std::string plain = plain_name(name);
    const auto found = numbered.find(whole_of(plain));
    if (found == numbered.end()) continue;
    spot = found->second;
    spot.is_placed = !is_unlocalized(plain);
  }
  joins_names = chromosomes < std::ssize(present);

  lengthen(spots, vectors);
  for_each_number("komet::find_spots", vectors, [&](Index vector) {
    const Address address = address_of(vector);
    Spot& spot = spots[vector] = of_name.at(address.chromosome);
    if (!spot.is_placed) return;
    spot.position = std::max<Index>(address.position, -1);
    spot.is_placed = is_known_position(address.position, address.allele_0);
  });
}

Atlas::Atlas(const Labels& labels, const Crew& crew)
    : Atlas(
          std::min(std::ssize(labels.chromosomes), std::ssize(labels.positions)),
          [&](Index vector) {
            return Address{labels.chromosomes[vector], labels.positions[vector], allele_0_of(labels, vector)};
          },
          crew) {}

std::set<std::string> choose_chromosomes(const std::vector<std::string>& chromosomes,
                                         const std::vector<std::string>& wanted) {
  std::set<std::string> chosen(chromosomes.begin(), chromosomes.end());
  std::set<std::string> present;
  for (const std::string& chromosome : chosen) present.insert(plain_name(chromosome));
  const ChromosomeOrder order(present);

  std::set<std::string> names;
  std::map<Index, Index> last_ranks;  // For each first rank, the highest last of the ranges up to it.
  for (const std::string& one : wanted) {
    names.insert(plain_name(one));
    if (const auto ranks = ranks_of(one, order, present))
      last_ranks[ranks->first] = std::max(last_ranks[ranks->first], ranks->second);
  }
  Index highest = 0;
  for (auto& [first, last] : last_ranks) last = highest = std::max(highest, last);

  std::erase_if(chosen, [&](const std::string& chromosome) {
    const std::string name = plain_name(chromosome);
    const std::optional<Index> rank = order.rank_of(name);
    if (!rank) return !names.contains(name);
    const auto after = last_ranks.upper_bound(*rank);
    return after == last_ranks.begin() || std::prev(after)->second < *rank;
  });
  return chosen;
}

}  // namespace komet::detail
