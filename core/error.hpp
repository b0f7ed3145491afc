#pragma once

#include <stdexcept>

namespace komet {

/// Any failure that Komet reports. The message names the place and the way out.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A request that is wrong in itself, whatever the input holds.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The caller asked for the work to stop.
class Cancelled : public Error {
 public:
  using Error::Error;
};

}  // namespace komet
