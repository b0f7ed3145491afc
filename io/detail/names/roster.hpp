#pragma once

// The names that an input has, for looking up those of another file.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <komet/core/index.hpp>

namespace komet::detail {

/// Finds names in their `comparable` form. It refers to `names`, and takes 16 bytes for each.
class NameIndex {
 public:
  explicit NameIndex(std::span<const std::string> names);

  /// The places of those that are spelled exactly so, or else of those that are comparable.
  [[nodiscard]] std::span<const Index> find(std::string_view name) const;

 private:
  std::span<const std::string> names_;
  std::vector<std::size_t> hashes_;  ///< Rising.
  std::vector<Index> places_;        ///< Of each hash's name.
};

/// What numbered names look like without their digits, to tell the name of an absent sample from a remark.
class NameShapes {
 public:
  explicit NameShapes(std::span<const std::string> names);

  [[nodiscard]] bool fit(std::string_view name) const;

 private:
  std::unordered_set<std::string> shapes_;
};

/// An input's samples or vectors. It refers to `names` and `families`.
class Roster {
 public:
  /// `families` has PLINK's FID of each name, or is empty.
  explicit Roster(std::span<const std::string> names, std::span<const std::string> families = {});
  Roster(const Roster&) = delete;
  Roster& operator=(const Roster&) = delete;

  [[nodiscard]] Index size() const { return std::ssize(names_); }

  /// Whether any FID is other than 0, which is PLINK's for none.
  [[nodiscard]] bool has_families() const { return by_family_.has_value(); }
  [[nodiscard]] bool has_family(std::string_view family) const;

  /// Whether each FID only repeats the IID, as after PLINK's `--double-id`.
  [[nodiscard]] bool has_double_ids() const;

  /// Whether any name has this letter in it.
  [[nodiscard]] bool uses(char letter) const;

  [[nodiscard]] NameShapes shapes() const { return NameShapes(names_); }

  /// By the name alone, or by `FID_IID`, as PLINK writes it to a VCF.
  [[nodiscard]] std::span<const Index> find(std::string_view name) const;

  /// By both, where the input has both or spells them `FID_IID`.
  [[nodiscard]] std::span<const Index> find_pair(std::string_view family, std::string_view name) const;

  /// By both, or by the name alone where either side has no family.
  [[nodiscard]] std::span<const Index> find(std::string_view family, std::string_view name) const;

  [[nodiscard]] bool knows(std::string_view name) const { return !find(name).empty(); }

  /// Whether these are of several families.
  [[nodiscard]] bool are_unrelated(std::span<const Index> places) const;

  /// For messages: the name, after its family if that says more.
  [[nodiscard]] std::string full_name(Index place) const;

 private:
  std::span<const std::string> names_;
  std::span<const std::string> families_;
  std::vector<std::string> pairs_;
  std::vector<std::string> joined_;
  NameIndex by_name_;
  std::optional<NameIndex> by_family_;
  std::optional<NameIndex> by_pair_;
  std::optional<NameIndex> by_joined_;
};

/// Names that found no match: how many, and the first few.
class Strays {
 public:
  void add(std::string_view name);
  [[nodiscard]] Index count() const { return count_; }

  /// `'a', 'b', 'c', ...`
  [[nodiscard]] const std::string& examples() const { return examples_; }

 private:
  Index count_ = 0;
  std::string examples_;
};

}  // namespace komet::detail
