#pragma once

#include <functional>

#include <komet/apps/program/options.hpp>

namespace komet::app {

/// All of a `main`: carries out, on every rank, the command that `parse` returns, and gives the exit status.
/// A failure is one line after `name`; `memory_advice` is the way out when memory runs out.
int run_program(const char* name, const char* memory_advice, char* const* arguments,
                const std::function<Command()>& parse);

}  // namespace komet::app
