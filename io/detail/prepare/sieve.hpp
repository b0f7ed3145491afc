#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <komet/io/input.hpp>

namespace komet::detail {

/// The vectors, or the samples, that the filters have left so far.
class Sieve {
 public:
  static constexpr std::string_view usual_advice = "loosen it or leave it out";

  /// `noun` is what notes call one of them.
  Sieve(Index count, std::string noun, std::string file, std::vector<InputNote>& notes);

  /// Their rising numbers in the unfiltered source.
  [[nodiscard]] const std::vector<Index>& left() const { return left_; }
  [[nodiscard]] bool is_whole() const { return std::ssize(left_) == count_; }

  /// Drops the numbers that fail `passes`, and counts them as `dropped_by_FLAG`. If that is all of them, it
  /// throws an `Error` that ends with `advice`.
  void keep(std::string_view flag, const std::function<bool(Index)>& passes,
            std::string_view advice = usual_advice);

  /// So far, with those that a reader has dropped and noted.
  [[nodiscard]] Index dropped_by(std::string_view flag) const;
  [[noreturn]] void refuse_none(std::string_view flag, std::string_view advice) const;

  /// Cuts a list that has an entry for each number down to those left. An empty one stays so.
  template <class Entry>
  void cut(std::vector<Entry>& list) const {
    if (list.empty() || is_whole()) return;
    for (Index place = 0; place < std::ssize(left_); ++place) std::swap(list[place], list[left_[place]]);
    list.resize(left_.size());
    list.shrink_to_fit();
  }

 private:
  Index count_;
  std::string noun_;
  std::string file_;
  std::vector<InputNote>& notes_;
  std::vector<Index> left_;
};

/// Completes the labels, and applies the filters that go by them.
void sift_by_labels(const InputOptions& options, const std::string& file, Labels& labels, Sieve& vectors,
                    std::vector<InputNote>& notes);

/// Applies `keep` and `remove`. Samples without names get their numbers as names.
void sift_by_names(const InputOptions& options, std::vector<std::string>& names,
                   const std::vector<std::string>& families, Sieve& samples, std::vector<InputNote>& notes);

/// Whether neither allele has several letters.
inline bool is_snp(const std::array<std::string, 2>& alleles) {
  return alleles[0].size() <= 1 && alleles[1].size() <= 1;
}

}  // namespace komet::detail
