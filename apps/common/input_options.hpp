#pragma once

#include <komet/apps/program/options.hpp>
#include <komet/core/metric_list.hpp>
#include <komet/io/input.hpp>

namespace komet::app {

/// How to read and filter an input for vectors of this kind. The filters get a section of their own.
void add_input_options(const Section& add, VectorKind kind, InputOptions& reading);

/// The same for an input of any kind, with no metric in view.
void add_input_options(const Section& add, InputOptions& reading);

void add_group_options(const Section& add, Text purpose, SampleSheet& sheet);

}  // namespace komet::app
