#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace komet::detail {

/// What the name of an output leads to, once symbolic links are followed.
struct Destination {
  enum class Kind : std::uint8_t {
    file,        ///< A regular file, or nothing yet: it can be replaced by renaming.
    stream,      ///< A device or a pipe: it must be written in place.
    descriptor,  ///< Something that this process holds open, such as `/dev/stdout`. Likewise.
  };

  Kind kind = Kind::file;
  std::filesystem::path path;
  std::string name;  ///< For messages.
};

/// The name `-` is standard output. Throws if the name can be no output.
Destination find_destination(const std::filesystem::path& name);

/// Whether writing to one would spoil the other. Devices such as `/dev/null` and terminals can be shared.
bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);

}  // namespace komet::detail
