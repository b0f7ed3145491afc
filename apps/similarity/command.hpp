#pragma once

#include <functional>
#include <string>

#include <komet/apps/program/options.hpp>
#include <komet/run/run.hpp>

namespace komet::app {

/// What the command line of a metric asks for.
struct SearchCommand : RunOptions {
  DataRequest data;
  Search search;
  Output output{.path = "-"};
};

using SearchAction = std::function<void(const SearchCommand&, const Communicator& world)>;

/// A metric's subcommand, for a front end that carries it out in its own way.
void add_search_command(Program& program, const MetricInfo& metric, const SearchAction& carry);

/// Collective.
void carry_out(SearchCommand command, const Communicator& world);

/// For people: the rows that a trial expects.
std::string rows_text(const Search& search, const Estimate& estimate);

/// For people: a few lines.
std::string closing_summary(const SearchCommand& command, const Outcome& outcome);

}  // namespace komet::app
