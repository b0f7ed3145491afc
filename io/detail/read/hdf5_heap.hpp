#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <hdf5.h>

#include <komet/io/detail/files/file.hpp>

namespace komet::detail {

/// The strings of variable length in an HDF5 file. An array holds a reference to each, and the letters lie in
/// the "global heap" (section III.E of the format's specification). The library trusts both, so one wrong bit
/// there makes it crash, loop, or allocate gigabytes. This takes the references from it, and follows them
/// with checks.
class Hdf5Heap {
 public:
  /// `root` is `file`, as HDF5 has opened it.
  Hdf5Heap(const File& file, hid_t root);

  /// A new type, as which HDF5 reads such a string's reference.
  [[nodiscard]] hid_t make_reference_type() const;

  /// Nothing if the reference or the heap is damaged. Valid as long as this is.
  std::optional<std::string_view> follow(std::string_view reference);

 private:
  struct Collection {
    std::string bytes;
    std::map<Index, std::string_view> objects;
  };

  void load(Index address, Collection& collection);

  const File& file_;
  Index base_ = 0;
  std::size_t address_bytes_ = 0;
  std::size_t length_bytes_ = 0;
  std::map<Index, Collection> collections_;
  Index loaded_bytes_ = 0;
};

}  // namespace komet::detail
