#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/table/ranks.hpp>
#include <komet/io/detail/table/words.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// In the order of `rank_letters`, with which taxonomies mark a name: `g__Bacteroides`.
constexpr auto rank_names = std::to_array<std::string_view>(
    {"domain", "kingdom", "phylum", "class", "order", "family", "genus", "species", "strain"});
constexpr std::string_view rank_letters = "dkpcofgst";

/// By how much of a sum its rounded parts may miss it.
constexpr double rounding = 0.01;

/// By the last mark in the name, where R may have put points between the ranks. Empty if it has none.
std::string_view marked_rank(std::string_view name) {
  std::size_t mark = name.rfind("__");
  while (mark != std::string_view::npos && mark > 1 && name[mark - 2] != '.')
    mark = name.rfind("__", mark - 1);
  const std::size_t rank = mark == std::string_view::npos || mark == 0 ? std::string_view::npos
                                                                       : rank_letters.find(name[mark - 1]);
  return rank == std::string_view::npos ? "" : rank_names[rank];
}

/// The names of one axis, read as paths such as `Bacteria|Firmicutes`.
class Lineages {
 public:
  Lineages(const Table& table, Axis axis, char separator)
      : table_(table), axis_(axis), separator_(separator) {
    const Index count = table.cells.count(axis);
    for (Index line = 0; line < count && !has_paths_; ++line) has_paths_ = !parent_of(path(line)).empty();
    if (!has_paths_) return;

    std::unordered_map<std::string_view, Index> lines;
    for (Index line = 0; line < count; ++line) lines.emplace(path(line), line);
    lines.erase("");
    for (Index line = 0; line < count; ++line) {
      // A rank may be left out between a line and its parent.
      std::string_view above = parent_of(path(line));
      for (int step = 0; step < most_ranks && !above.empty() && !lines.contains(above); ++step)
        above = parent_of(above);
      if (const auto parent = lines.find(above); parent != lines.end())
        children_[parent->second].add(table.cells.folds(axis)[line]);
    }
  }

  [[nodiscard]] Axis axis() const { return axis_; }
  [[nodiscard]] bool has_paths() const { return has_paths_; }
  [[nodiscard]] bool has_marks() const { return !rank_name(table_.cells.count(axis_) / 2).empty(); }
  [[nodiscard]] bool has_parents() const { return !children_.empty(); }
  [[nodiscard]] Index first_parent() const { return children_.empty() ? 0 : children_.begin()->first; }

  /// A parent may also hold only the reads that no child took, and then it is as good a taxon as they are.
  [[nodiscard]] bool parents_hold_children() const {
    Index covering = 0;
    Index equal = 0;
    for (const auto& [line, children] : children_) {
      const Fold& own = table_.cells.folds(axis_)[line];
      const Fold rest = Fold(own).add(children, -1);
      if (std::ranges::min(rest.sums) < -rounding * own.total()) continue;
      ++covering;
      equal += Index{own.total() > 0 && rest.total() <= rounding * own.total()};
    }
    return 10 * covering >= 9 * std::ssize(children_) && (equal > 0 || covering >= 3);
  }

  /// MetaPhlAn's manner, which Kraken's tools copy.
  [[nodiscard]] bool is_marked_with_bars() const {
    return separator_ == '|' && has_parents() && !rank_name(first_parent()).empty();
  }

  [[nodiscard]] std::string depth(Index line) const {
    return std::to_string(1 + std::ranges::count(path(line), separator_));
  }

  [[nodiscard]] std::string_view rank_name(Index line) const {
    return marked_rank(trim(path(line).substr(path(line).rfind(separator_) + 1)));
  }

 private:
  [[nodiscard]] std::string_view path(Index line) const {
    const std::string_view name = table_.name(axis_, line);
    return name.substr(0, name.size() - (name.ends_with(separator_) ? 1 : 0));
  }

  [[nodiscard]] std::string_view parent_of(std::string_view path) const {
    const std::size_t end = path.rfind(separator_);
    return end == std::string_view::npos ? "" : trim(path.substr(0, end));
  }

  static constexpr int most_ranks = 32;

  const Table& table_;
  Axis axis_;
  char separator_;
  bool has_paths_ = false;
  std::map<Index, Fold> children_;  ///< Of each line that has some, the sum of their folds.
};

/// The rank of each line of an axis.
struct Ranks {
  Axis axis;
  std::vector<std::string> of_line;

  /// From the top down: by name or number where they have one, and otherwise as they come.
  [[nodiscard]] std::vector<std::string> present() const {
    std::set<std::string_view> seen;
    std::vector<std::string> ranks;
    for (const std::string& rank : of_line) {
      if (!rank.empty() && seen.insert(rank).second) ranks.push_back(rank);
    }
    std::ranges::stable_sort(ranks, {}, [](const std::string& rank) {
      return parse_number<Index>(rank).value_or(std::ranges::find(rank_names, rank) - rank_names.begin());
    });
    return ranks;
  }
};

Ranks ranks_of(const Lineages& lineages, Index count, bool by_depth) {
  Ranks ranks{lineages.axis(), {}};
  for (Index line = 0; line < count; ++line)
    ranks.of_line.push_back(by_depth ? lineages.depth(line) : std::string(lineages.rank_name(line)));
  return ranks.present().empty() ? ranks_of(lineages, count, true) : ranks;
}

void keep_rank(Table& table, const Ranks& ranks, const std::string& rank, const InputOptions& options,
               std::vector<InputNote>& notes) {
  std::vector<Index> lines;
  for (Index line = 0; line < std::ssize(ranks.of_line); ++line) {
    if (ranks.of_line[line] == rank) lines.push_back(line);
  }
  const std::string choices = list_text(ranks.present());
  if (lines.empty()) {
    throw Error(fmt::format("{}: no {} has the rank {}; give --rank with one of {}", table.file,
                            noun_of(ranks.axis), excerpt(rank), choices));
  }
  if (lines.size() == ranks.of_line.size()) return;
  add_note(notes, "other_ranks", std::ssize(ranks.of_line) - std::ssize(lines), noun_of(ranks.axis),
           fmt::format("of ranks other than {} dropped; --rank takes {}", excerpt(rank), choices));
  table.keep(ranks.axis, lines, options);
}

/// Those with parents if there are any, or else those with paths, or else those with marks.
Lineages find_lineages(const Table& table) {
  std::vector<Lineages> readings;
  for (const Axis axis : {Axis::rows, Axis::columns}) {
    for (const char separator : {'|', ';'}) readings.emplace_back(table, axis, separator);
  }
  return *std::ranges::max_element(readings, {}, [](const Lineages& reading) {
    return std::tuple(reading.has_parents(), reading.has_paths(), reading.has_marks());
  });
}

std::map<std::string, Fold> folds_by_rank(const Table& table, const Ranks& ranks) {
  std::map<std::string, Fold> folds;
  for (std::size_t line = 0; line < ranks.of_line.size(); ++line)
    folds[ranks.of_line[line]].add(table.cells.folds(ranks.axis)[line]);
  return folds;
}

/// Whether the two highest ranks each hold all the reads.
bool ranks_repeat_reads(const Table& table, const Ranks& ranks) {
  const std::vector<std::string> present = ranks.present();
  if (present.size() < 2) return false;
  const std::map<std::string, Fold> folds = folds_by_rank(table, ranks);
  const Fold& top = folds.at(present[0]);
  return Fold(top).add(folds.at(present[1]), -1).size() < rounding * top.size();
}

/// The species, or else the finest rank that most of the reads reach.
std::string usual_rank(const Table& table, const Ranks& ranks) {
  std::vector<std::string> present = ranks.present();
  if (std::ranges::count(present, "species") > 0) return "species";
  const std::map<std::string, Fold> folds = folds_by_rank(table, ranks);
  constexpr double most = 0.75;
  while (present.size() > 2 && folds.at(present.back()).total() < most * folds.at(present.front()).total())
    present.pop_back();
  return present.back();
}

}  // namespace

void choose_rank(Table& table, const InputOptions& options, std::vector<InputNote>& notes) {
  const std::string asked = to_lower(options.rank);
  const Producer* producer = table.layout.producer;
  if (asked == "all") return;
  if (producer != nullptr && producer->level != Level::none) {
    const Ranks ranks{Axis::rows, table.levels};
    const std::vector<std::string> present = ranks.present();
    const bool has_repeats =
        std::set<std::string_view>(table.labels.begin(), table.labels.end()).size() < table.labels.size();
    if (present.empty() || (asked.empty() && producer->level == Level::first && !has_repeats)) return;
    const std::string usual = producer->level == Level::first ? table.levels.front() : present.back();
    return keep_rank(table, ranks, asked.empty() ? usual : options.rank, options, notes);
  }

  const Lineages lineages = find_lineages(table);
  const Index count = table.cells.count(lineages.axis());
  if (!asked.empty())
    return keep_rank(table, ranks_of(lineages, count, is_digit(asked[0])), asked, options, notes);
  if (!lineages.has_parents() && (lineages.has_paths() || !lineages.has_marks())) return;
  const Nesting nesting = producer != nullptr ? producer->nesting : Nesting::none;
  if (nesting == Nesting::strata && table.layout.names.front().starts_with('#'))
    return keep_rank(table, ranks_of(lineages, count, true), "1", options, notes);

  const Ranks ranks = ranks_of(lineages, count, false);
  const bool is_known = nesting == Nesting::taxa && lineages.has_parents();
  if (!is_known &&
      !(lineages.has_parents() ? lineages.parents_hold_children() : ranks_repeat_reads(table, ranks)))
    return;
  const std::string usual = usual_rank(table, ranks);
  if (nesting == Nesting::taxa || lineages.is_marked_with_bars())
    return keep_rank(table, ranks, usual, options, notes);
  throw Error(
      fmt::format("{}: {} also counts what the {}s under it hold, so each read is there more than once; give "
                  "--rank {}, or "
                  "another of {}",
                  table.file, table.describe(lineages.axis(), lineages.first_parent()),
                  noun_of(lineages.axis()), usual, list_text(ranks.present())));
}

}  // namespace komet::detail
