#pragma once

// Between the options that change DUO's classes and the texts in which a run's ranking keeps them.

#include <cstdint>
#include <string>

#include <komet/io/detail/results/ranking.hpp>

namespace komet::detail {

/// How much of a run's options an input gets. Each includes those above it.
enum class Reach : std::uint8_t { classes, layout, columns, samples };

struct RankingOptions {
  InputOptions reading;
  double quantile = Quantiles().share;
};

/// Those that are not at their defaults, from `Reach` `first` on.
RunRanking options_set_in(RankingOptions options, Reach first = Reach::classes);

/// Fills in what the user has not set, and returns that. An unreadable value is left out of it.
RunRanking fill_in(const RunRanking& ranking, Reach last, RankingOptions& options);

/// As they are typed.
std::string command_text(const RunRanking& options);

}  // namespace komet::detail
