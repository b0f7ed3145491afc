#pragma once

#include <komet/apps/program/options.hpp>
#include <komet/core/metric_list.hpp>
#include <komet/io/input.hpp>
#include <komet/run/search.hpp>

namespace komet::app {

/// How to read and filter an input for vectors of this kind. The filters get a section of their own.
void add_input_options(const Section& add, VectorKind kind, InputOptions& reading);

/// The same for an input of any kind, with no metric in view. The sizes are `--vectors` and `--samples`.
void add_input_options(const Section& add, InputOptions& reading, bool with_sizes = true);

/// `--chr`, `--from-bp`, `--to-bp` and `--region`, which are among those of an input.
void add_place_filters(const Section& add, Filters& filters);

void add_pair_filters(const Section& add, PairFilters& filters);

void add_group_options(const Section& add, Text purpose, SampleSheet& sheet);

}  // namespace komet::app
