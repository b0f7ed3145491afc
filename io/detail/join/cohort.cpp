#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/join/cohort.hpp>
#include <komet/io/detail/names/roster.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/read/plink_text.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

using SampleKeys = std::span<const std::string>;

/// PLINK's FID for none is 0.
bool names_families(const FileSamples& samples) {
  return std::ranges::any_of(samples.families, [](std::string_view family) { return family != "0"; });
}

/// Each name after its family, if the file has any.
std::vector<std::string> full_names_of(const FileSamples& samples, char between) {
  if (!names_families(samples)) return samples.names;
  std::vector<std::string> names = samples.families;
  for (Index sample = 0; sample < samples.count; ++sample)
    (names[sample] += between) += samples.names[sample];
  return names;
}

/// Finds keys as they are spelled. It is made for every file, so it is one array and copies no key.
class KeyPlaces {
 public:
  explicit KeyPlaces(SampleKeys keys) : keys_(keys), slots_(std::bit_ceil(2 * keys.size()), -1) {
    for (Index place = 0; place < std::ssize(keys); ++place) slots_[slot_of(keys[place])] = place;
  }

  /// The last place of the key, or -1.
  [[nodiscard]] Index find(std::string_view key) const { return slots_[slot_of(key)]; }

 private:
  [[nodiscard]] std::size_t slot_of(std::string_view key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = std::hash<std::string_view>()(key) & mask;
    while (slots_[slot] >= 0 && keys_[slots_[slot]] != key) slot = (slot + 1) & mask;
    return slot;
  }

  SampleKeys keys_;
  std::vector<Index> slots_;
};

/// As `Cohort::add` gives it. Unset unless the lists are equal, or have the same keys once each.
std::optional<std::vector<Index>> order_among(SampleKeys wanted, SampleKeys given) {
  if (std::ranges::equal(wanted, given)) return std::vector<Index>();
  if (wanted.size() != given.size()) return std::nullopt;
  const KeyPlaces places(given);
  std::vector<Index> order(wanted.size());
  std::vector<bool> is_taken(wanted.size());
  for (std::size_t sample = 0; sample < wanted.size(); ++sample) {
    const Index place = order[sample] = places.find(wanted[sample]);
    if (place < 0 || is_taken[place]) return std::nullopt;
    is_taken[place] = true;
  }
  return order;
}

[[noreturn]] void refuse_unmatched_samples(const std::string& first_file, SampleKeys first,
                                           const std::string& next_file, SampleKeys next) {
  std::vector<std::string> differences;
  const auto add_lacking = [&](const std::string& file, SampleKeys own, SampleKeys others) {
    const KeyPlaces places(others);
    Strays strays;
    for (const std::string& key : own) {
      if (places.find(key) < 0) strays.add(key);
    }
    if (strays.count() == 0) return;
    differences.push_back(
        fmt::format("{} only in {} ({})", counted(strays.count(), "sample"), file, strays.examples()));
  };
  add_lacking(first_file, first, next);
  add_lacking(next_file, next, first);
  if (!differences.empty()) {
    throw Error(fmt::format(
        "{} has other samples than {}: {}; several inputs need the same samples, so cut each down to the "
        "shared ones, as komet convert --keep does",
        next_file, first_file, fmt::join(differences, ", and ")));
  }

  const SampleKeys longer = next.size() > first.size() ? next : first;
  const KeyPlaces places(longer);
  const auto repeat =
      std::ranges::find_if(longer, [&](const std::string& key) { return &longer[places.find(key)] != &key; });
  throw Error(
      fmt::format("{} does not list its samples as {} does, and they cannot be matched by name, since {} is "
                  "repeated; give each sample a name of its own, or write the files in one order",
                  next_file, first_file, excerpt(*repeat)));
}

void check_unnamed_samples(const FileSamples& first, const FileSamples& next) {
  if (first.names.empty() != next.names.empty()) {
    throw Error(fmt::format(
        "{} names its samples and {} does not, so they cannot be matched; name them in both: by a table's "
        "header or row labels, a .tfam, or an array's .columns or .rows file",
        (first.names.empty() ? next : first).file, (first.names.empty() ? first : next).file));
  }
  if (first.count == next.count) return;
  throw Error(fmt::format("{} has {}, and {} has {}; several inputs need the same samples", next.file,
                          counted(next.count, "sample"), first.file, count_text(first.count)));
}

/// Whether the files agree on the family of every sample, if `order` matches them.
bool have_same_families(const FileSamples& first, const FileSamples& next, std::span<const Index> order) {
  for (Index sample = 0; sample < first.count; ++sample) {
    if (first.families[sample] != next.families[order.empty() ? sample : order[sample]]) return false;
  }
  return true;
}

std::vector<Index> match_samples(const FileSamples& first, const FileSamples& next) {
  if (first.names.empty() || next.names.empty()) {
    check_unnamed_samples(first, next);
    return {};
  }
  const bool by_family = names_families(first) && names_families(next);
  std::optional<std::vector<Index>> order = order_among(first.names, next.names);
  if (order && (!by_family || have_same_families(first, next, *order))) return *std::move(order);

  // A file without families may have FID_IID, as PLINK writes it to a VCF.
  const std::vector<std::string> wanted = full_names_of(first, by_family ? ' ' : '_');
  const std::vector<std::string> given = full_names_of(next, by_family ? ' ' : '_');
  order = order_among(wanted, given);
  if (order) return *std::move(order);
  refuse_unmatched_samples(first.file, by_family ? wanted : first.names, next.file,
                           by_family ? given : next.names);
}

constexpr std::array<std::string_view, 4> pedigree_fields{"father", "mother", "sex", "phenotype"};

bool is_unknown_in_pedigree(std::string_view field) {
  return field == "0" || field == "-9" || to_lower(field) == "na";
}

}  // namespace

std::vector<Index> Cohort::add(FileSamples next) {
  if (all_.count == 0) {
    all_ = std::move(next);
    pedigree_file_ = all_.file;
    completed_.resize(all_.count);
    return {};
  }
  std::vector<Index> order = match_samples(all_, next);
  reordered_files_ += Index{!order.empty()};
  const auto in_order = [&](std::vector<std::string>& list) {
    if (order.empty() || list.empty()) return std::move(list);
    std::vector<std::string> ordered(list.size());
    std::ranges::transform(order, ordered.begin(), [&](Index place) { return std::move(list[place]); });
    return ordered;
  };
  if (!names_families(all_) && (names_families(next) || (all_.families.empty() && !next.families.empty()))) {
    all_.file = next.file;
    all_.names = in_order(next.names);
    all_.families = in_order(next.families);
  }
  if (!next.pedigrees.empty()) add_pedigrees(in_order(next.pedigrees), next.file);
  return order;
}

void Cohort::add_pedigrees(std::vector<std::string> pedigrees, const std::string& file) {
  if (all_.pedigrees.empty()) {
    all_.pedigrees = std::move(pedigrees);
    pedigree_file_ = file;
    return;
  }
  for (Index sample = 0; sample < all_.count; ++sample) {
    std::string_view earlier = all_.pedigrees[sample];
    std::string_view later = pedigrees[sample];
    if (earlier == later) continue;
    std::array<std::string_view, pedigree_fields.size()> merged;
    for (std::size_t field = 0; field < merged.size(); ++field) {
      const std::string_view known = take_field(earlier);
      const std::string_view given = take_field(later);
      const int unknown = int{is_unknown_in_pedigree(known)} + int{is_unknown_in_pedigree(given)};
      if (unknown == 0 && known != given) {
        throw Error(fmt::format(
            "the {} of sample {} is {} for {}, but {} for {}{}; correct the list of samples that is wrong",
            pedigree_fields[field], excerpt(all_.names[sample]), excerpt(given), file, excerpt(known),
            pedigree_file_, completed_[sample] ? " or a file after it" : ""));
      }
      if (unknown == 1) completed_[sample] = true;
      merged[field] = unknown == 1 && is_unknown_in_pedigree(known) ? given : known;
    }
    all_.pedigrees[sample] = fmt::to_string(fmt::join(merged, " "));
  }
}

FileSamples Cohort::finish(std::vector<InputNote>& notes) && {
  add_note(notes, "reordered_files", reordered_files_, "file",
           "with the samples in another order matched by name");
  add_note(notes, "completed_pedigrees", std::ranges::count(completed_, true), "sample",
           "with a parent, sex or phenotype that some files leave unknown given that of the others");
  return std::move(all_);
}

}  // namespace komet::detail
