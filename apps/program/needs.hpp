#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace komet::app {

/// Where a CUDA build carries out a command line.
enum class Place : std::uint8_t {
  anywhere,     ///< It only prints help or a complaint.
  host,         ///< It has no use for a card.
  card_if_any,  ///< On a card if there is one, unless its kernel is the host's.
  both,         ///< It describes the host and the card.
};

/// A kernel as `komet info` lists it.
struct ListedKernel {
  std::string name;
  std::string metrics;
  std::string description;
};

struct Needs {
  Place place = Place::host;
  std::string kernel{};                 ///< The one asked for, if any.
  std::vector<ListedKernel> kernels{};  ///< Those that this program holds.
};

}  // namespace komet::app
