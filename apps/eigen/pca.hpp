#pragma once

#include <functional>
#include <string>

#include <komet/apps/program/options.hpp>
#include <komet/run/tools/pca.hpp>

namespace komet::app {

/// What the command line of `komet pca` asks for.
struct PcaCommand : PcaRequest, RunOptions {};

using PcaAction = std::function<void(const PcaCommand&, const Communicator& world)>;

/// The subcommand, for a front end that carries it out in its own way.
void add_pca_command(Program& program, const PcaAction& action);

/// For people: a few lines.
std::string pca_summary(const PcaRequest& request, const PcaOutcome& outcome);

}  // namespace komet::app
