#pragma once

// What `komet comet` prints: CoMet's lines on standard output, and Komet's warnings on standard error.

#include <span>
#include <string>

#include <komet/apps/comet/flags.hpp>

namespace komet::app::comet {

void print_vector(const Flags& flags, Index vector, std::span<const double> fields);

void print_records(const Flags& flags, std::span<const Record> records);

/// A line for each pass, if there are several, and the summary line.
void print_summary(const Flags& flags, const komet::comet::Totals& totals);

void warn(const std::string& message);

}  // namespace komet::app::comet
