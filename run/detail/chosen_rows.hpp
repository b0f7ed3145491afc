#pragma once

#include <optional>
#include <string>
#include <vector>

#include <komet/io/detail/store/store.hpp>
#include <komet/run/store.hpp>

namespace komet::detail {

/// The rows of a store that meet a choice. The store must outlive it.
class ChosenRows {
 public:
  /// Refuses a threshold below the store's own, and a place in which it has no vector.
  ChosenRows(const StoreReader& store, const RowChoice& choice);

  struct Reading {
    Index rows = 0;
    bool cut_in_tie = false;
    std::string warning{};  ///< For people, if the search left out rows that may meet the choice.
  };

  /// In the order of `StoreReader::read`.
  Reading read(const ResultSink& sink) const;

  /// It reads them, unless all are chosen.
  [[nodiscard]] Index count() const;

 private:
  [[nodiscard]] bool takes_all() const { return !threshold_ && is_in_place_.empty(); }
  [[nodiscard]] bool passes(const Record& record) const { return !threshold_ || record.value > *threshold_; }
  [[nodiscard]] bool lies_in_place(const Record& record) const;

  const StoreReader& store_;
  std::optional<double> threshold_;
  std::vector<bool> is_in_place_;  ///< For each vector; empty if no place is chosen.
};

}  // namespace komet::detail
