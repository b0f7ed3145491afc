#pragma once

#include <functional>

#include <komet/apps/program/options.hpp>
#include <komet/run/tools/view.hpp>

namespace komet::app {

/// What the command line of `komet view` asks for.
struct ViewCommand : ViewRequest, RunOptions {};

/// The subcommand, for a front end that carries it out in its own way.
void add_view_command(Program& program, const std::function<void(const ViewCommand&)>& action);

}  // namespace komet::app
