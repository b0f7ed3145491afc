#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/table/totals.hpp>
#include <komet/io/detail/table/words.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// How many lines of summaries, such as a sum, a mean and a range, may stand at an end.
constexpr Index margin = 6;

/// That a line is the sum, or the mean, of the other lines of a block.
struct Claim {
  Index line = 0;
  Range block;
  bool is_mean = false;

  [[nodiscard]] bool is_inside() const { return line >= block.begin && line < block.end; }
  [[nodiscard]] Index parts() const { return block.size() - Index{is_inside()}; }
};

/// Lists the claims that the folds allow: a line against all the rest, against the block above or below it,
/// and, near an end, against all that lies beyond its neighbours, which may be other summaries.
class ClaimFinder {
 public:
  explicit ClaimFinder(const std::vector<Fold>& folds)
      : folds_(folds), count_(std::ssize(folds)), before_(count_ + 1) {
    for (Index line = 0; line < count_; ++line) before_[line + 1] = Fold(before_[line]).add(folds[line]);
  }

  std::vector<Claim> find() {
    const bool rises = std::ranges::is_sorted(before_, {}, &Fold::total);
    for (Index line = 0; line < count_; ++line) {
      if (folds_[line].size() == 0) continue;
      propose({line, {0, count_}});
      if (rises) propose_neighbours(line);
      if (line < margin || line >= count_ - margin) propose_far_side(line);
    }
    // Small lines of sparse counts agree by chance, and could not be told from it anyway.
    constexpr std::size_t most = 256;
    std::ranges::stable_sort(claims_, std::greater(),
                             [&](const Claim& claim) { return folds_[claim.line].size(); });
    claims_.resize(std::min(claims_.size(), most));
    return std::move(claims_);
  }

 private:
  /// Generous, since cells are rounded when they are written.
  static constexpr double tolerance = 0.02;

  void propose(const Claim& claim) {
    if (claim.parts() < (claim.is_mean ? 3 : 2)) return;
    const Fold& own = folds_[claim.line];
    Fold rest = Fold(before_[claim.block.end]).add(before_[claim.block.begin], -1);
    if (claim.is_inside()) rest.add(own, -1);
    const Fold gap = Fold(own).add(rest, claim.is_mean ? -1 / static_cast<double>(claim.parts()) : -1);
    const double allowed = (claim.is_mean ? 5 : 1) * tolerance * own.size() / 2;
    if (std::ranges::all_of(gap.sums, [&](double sum) { return std::abs(sum) <= allowed; }))
      claims_.push_back(claim);
  }

  /// The line, among `lines`, at which the running total comes nearest to `total`.
  [[nodiscard]] Index nearest(Range lines, double total) const {
    const auto first = before_.begin() + lines.begin;
    auto found = std::ranges::lower_bound(first, before_.begin() + lines.end, total, {}, &Fold::total);
    if (found != first && total - (found - 1)->total() < found->total() - total) --found;
    return found - before_.begin();
  }

  void propose_neighbours(Index line) {
    const double own = folds_[line].total();
    if (line >= 2 && folds_[line - 1].total() <= own)
      propose({line, {nearest({0, line}, before_[line].total() - own), line}});
    if (line + 2 < count_ && folds_[line + 1].total() <= own)
      propose({line, {line + 1, nearest({line + 1, count_}, before_[line + 1].total() + own)}});
  }

  void propose_far_side(Index line) {
    for (Index gap = 0; gap < margin; ++gap) {
      const Range block = 2 * line >= count_ ? Range{0, line - gap} : Range{line + 1 + gap, count_};
      if (block.size() < gap + 1) return;
      propose({line, block, true});
      propose({line, block, false});
    }
  }

  const std::vector<Fold>& folds_;
  Index count_;
  std::vector<Fold> before_;  ///< The sum of the folds before each line.
  std::vector<Claim> claims_;
};

/// The step in which the number is written: 0.01 for 2.25, and 100 for 700.
double unit_of(double number) {
  constexpr double precision = 2e-7;  // That of a float.
  double unit = 1000;
  while (std::abs(std::remainder(number, unit)) > precision * std::abs(number)) unit /= 10;
  return unit;
}

/// The cells of a claim's block at one place.
struct Parts {
  double sum = 0;
  double least = HUGE_VAL;
  double largest = -HUGE_VAL;
  double unit = HUGE_VAL;
  double count = 0;
  double filled = 0;  ///< Those that are not 0.

  void add(double cell) {
    sum += cell;
    least = std::min(least, cell);
    largest = std::max(largest, cell);
    ++count;
    constexpr double enough_for_unit = 16;
    if (cell != 0 && filled++ < enough_for_unit) unit = std::min(unit, unit_of(cell));
  }

  [[nodiscard]] double combined(bool as_mean) const { return as_mean ? sum / std::max(count, 1.0) : sum; }

  /// How far a line may be from that. It was rounded once, and so was each of its parts unless they are
  /// counts.
  [[nodiscard]] double slack(bool as_mean) const {
    const bool is_whole = unit > 0.5;
    const double spread = is_whole ? 0 : 1.25 * unit * std::sqrt(filled + 1);
    const double own = as_mean ? std::min(unit, 1.0) / 2 + spread / std::max(count, 1.0) : spread;
    return own + (is_whole ? 2e-7 : 1e-5) * std::abs(combined(as_mean));
  }
};

/// Lines that were made by counting up or down add up without being totals.
struct Ramp {
  double last = NAN;
  double step = NAN;

  bool continues_with(double cell) {
    const double earlier = std::exchange(step, cell - std::exchange(last, cell));
    return step == earlier;
  }
};

/// How many bits of the line the block foretells, or 0 if the claim fails anywhere.
double evidence_for(const Claim& claim, const Cells& cells, Axis axis) {
  constexpr Index most_places = 64;
  constexpr double most_bits = 8;
  const Index places = cells.count(other(axis));
  std::set<float> shapes;
  Ramp own_ramp;
  Ramp part_ramp;
  double bits = 0;
  for (Index place = 0; place < places; place += divide_up(places, most_places)) {
    const double own = cells.at(place, axis, {claim.line, claim.line + 1}).front();
    if (!std::isfinite(own)) continue;
    Parts parts{.unit = unit_of(own)};
    const std::vector<double> block = cells.at(place, axis, claim.block);
    for (Index line = claim.block.begin; const double cell : block) {
      if (line++ != claim.line && std::isfinite(cell)) parts.add(cell);
    }
    const double expected = parts.combined(claim.is_mean);
    const double slack = parts.slack(claim.is_mean);
    if (std::abs(own - expected) > slack) return 0;
    const bool is_own_in_line = own_ramp.continues_with(own);
    if ((part_ramp.continues_with(block.front()) && is_own_in_line) || own == 0) continue;

    // Places that are multiples of each other say one thing, and a copy of a single line is no total.
    const bool is_mixed =
        std::abs(expected - parts.largest) > std::min(slack, parts.unit / 2 + std::abs(own - expected));
    if (is_mixed && !shapes.insert(static_cast<float>(parts.largest / own)).second) continue;
    const double range = claim.is_mean ? (parts.largest - parts.least) / 2 : std::abs(own) + parts.unit;
    const bool is_exact = std::abs(own - expected) < parts.unit / 100;
    const double foretold = std::log2(range / std::max(parts.unit, is_exact ? 0 : 2 * slack));
    bits += std::clamp(foretold, 0.0, most_bits) / (is_exact || claim.parts() > 2 ? 1 : 2);
  }
  return shapes.empty() ? 0 : bits;
}

/// Two lines add up to a third more easily than three do, and a small block is one of many that were tried.
double bits_needed(const Claim& claim, Index lines) {
  const bool is_margin = claim.parts() + 1 == lines && (claim.line == 0 || claim.line + 1 == lines);
  const double base = claim.is_mean ? 20 : (claim.parts() == 2 ? 16 : 10) - (is_margin ? 4 : 0);
  return base + 2 * std::log2(static_cast<double>(lines - 1) / static_cast<double>(claim.parts()));
}

std::string claim_text(const Table& table, Axis axis, const Claim& claim) {
  const std::string parts = claim.parts() + 1 == table.cells.count(axis)
                                ? fmt::format("the other {}s", noun_of(axis))
                                : fmt::format("{} to {}", table.describe(axis, claim.block.begin),
                                              table.describe(axis, claim.block.end - 1));
  return fmt::format("{} is the {} of {}", table.describe(axis, claim.line), claim.is_mean ? "mean" : "sum",
                     parts);
}

/// The lines of `data` are summed up by one outside it. If few others lie there, they are summaries too.
void add_margins(const Table& table, Axis axis, Range data, std::set<Index>& lines) {
  const Index count = table.cells.count(axis);
  const bool is_one_block =
      std::ranges::none_of(lines, [&](Index line) { return line >= data.begin && line < data.end; });
  if (!is_one_block || count - data.size() > std::min(margin, data.size())) return;
  const Range beyond = *lines.begin() >= data.end ? Range{data.end, count} : Range{0, data.begin};
  for (Index line = beyond.begin; line < beyond.end; ++line) {
    if (!table.is_vouched(axis, line)) lines.insert(line);
  }
}

}  // namespace

void refuse_totals(const Table& table, Axis axis) {
  const Index count = table.cells.count(axis);
  const std::vector<Fold>& folds = table.cells.folds(axis);
  Fold all;
  for (const Fold& fold : folds) all.add(fold);
  std::string cause;
  std::set<Index> lines;
  std::vector<Range> blocks;
  // One total that is beyond doubt makes it likely that the smaller ones are totals too.
  for (const Claim& claim : ClaimFinder(folds).find()) {
    if (table.is_vouched(axis, claim.line) || lines.contains(claim.line)) continue;
    const double bits = evidence_for(claim, table.cells, axis);
    const double needed = bits_needed(claim, count);
    if (cause.empty() && bits >= needed) cause = claim_text(table, axis, claim);
    if (cause.empty() || 2 * bits < needed) continue;
    lines.insert(claim.line);
    blocks.push_back(claim.block);
  }
  for (Index line = 0; line < count; ++line) {
    if (!names_total(table.name(axis, line), line + 1 == count) || table.is_vouched(axis, line)) continue;
    // A sample may be called so, as total RNA is beside its fractions.
    const bool is_largest = 2.1 * folds[line].total() >= all.total();
    if (cause.empty() && line + 1 < count && !is_largest) continue;
    if (cause.empty()) cause = table.describe(axis, line) + " looks like a total";
    lines.insert(line);
  }
  if (lines.empty()) return;
  const auto is_as_first = [&](Range block) {
    return block.begin == blocks[0].begin && block.end == blocks[0].end;
  };
  if (!blocks.empty() && std::ranges::all_of(blocks, is_as_first) &&
      (blocks[0].begin == 0 || blocks[0].end == count))
    add_margins(table, axis, blocks[0], lines);
  throw Error(
      fmt::format("{}: {}{}; {}", table.file, cause,
                  lines.size() > 1 ? fmt::format(", and {} more may sum up others", lines.size() - 1) : "",
                  table.way_out(axis, std::vector(lines.begin(), lines.end()))));
}

}  // namespace komet::detail
