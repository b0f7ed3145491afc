#pragma once

#include <filesystem>

#include <komet/analysis/detail/run_network.hpp>
#include <komet/io/detail/output/text_output.hpp>

namespace komet::detail {

/// Writes a network, which must have kept its edges, for another program.
using Export = void (*)(const RunNetwork&, TextOutput);

/// That for `.graphml`, `.gml` or `.abc`, with or without `.gz`; otherwise null.
Export export_for(const std::filesystem::path& name);

}  // namespace komet::detail
