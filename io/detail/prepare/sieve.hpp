#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <komet/io/detail/prepare/subset.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// The vectors, or the samples, that the filters have left so far.
class Sieve {
 public:
  static constexpr std::string_view usual_advice = "loosen it or leave it out";

  /// `noun` is what notes call one of them.
  Sieve(Index count, std::string noun, std::string file, std::vector<InputNote>& notes);

  /// Their numbers in the unfiltered source.
  [[nodiscard]] const Subset& left() const { return left_; }

  /// Drops these, and counts them as `dropped_by_FLAG`. If that leaves none, it throws an `Error` that ends
  /// with `advice`.
  void drop(std::string_view flag, const Subset& failing, std::string_view advice = usual_advice);

  /// The same for those that fail `passes`, which is called on the host's threads.
  void keep(std::string_view flag, const std::function<bool(Index)>& passes,
            std::string_view advice = usual_advice);

  /// So far, with those that a reader has dropped and noted.
  [[nodiscard]] Index dropped_by(std::string_view flag) const;
  [[noreturn]] void refuse_none(std::string_view flag, std::string_view advice) const;

  /// Only the first of a crew drops and notes. This leaves the others what it has left.
  void follow_first(const Crew& crew) { left_.follow_first(crew); }

 private:
  std::string noun_;
  std::string file_;
  std::vector<InputNote>& notes_;
  Subset left_;
};

/// Completes the labels, and applies the filters that go by them.
void sift_by_labels(const InputOptions& options, const std::string& file, Labels& labels, Sieve& vectors,
                    std::vector<InputNote>& notes);

/// Of those filters, the ones that go by a variant's place and alleles. Each of the crew has the labels of
/// its `own` vectors, and the first one's sieve drops for all.
void sift_variants(const Filters& filters, const std::string& file, const Labels& labels, Range own,
                   Sieve& vectors, const Crew& crew);

/// Applies `keep` and `remove`. Samples without names get their numbers as names.
void sift_by_names(const InputOptions& options, std::vector<std::string>& names,
                   const std::vector<std::string>& families, Sieve& samples, std::vector<InputNote>& notes);

/// Whether neither allele has several letters.
inline bool is_snp(const std::array<std::string, 2>& alleles) {
  return alleles[0].size() <= 1 && alleles[1].size() <= 1;
}

}  // namespace komet::detail
