#pragma once

#include <string>

#include <komet/core/error.hpp>

namespace komet {

/// The system would not open, read or write a file.
class FileError : public Error {
 public:
  FileError(const std::string& message, int code) : Error(message), code_(code) {}

  /// Its `errno`.
  [[nodiscard]] int code() const { return code_; }

 private:
  int code_;
};

}  // namespace komet
