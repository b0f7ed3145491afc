#include <algorithm>
#include <ranges>
#include <span>

#include <komet/io/detail/read/hdf5_heap.hpp>

namespace komet::detail {
namespace {

constexpr const char* heap_reference_tag = "komet heap reference";

/// A conversion that leaves a string's reference as the file has it. It declines any other pair of types.
herr_t keep_heap_reference(hid_t from, hid_t to, H5T_cdata_t* step, std::size_t, std::size_t, std::size_t,
                           void*, void*, hid_t) {
  if (step->command != H5T_CONV_INIT) return 0;
  char* const tag = H5Tget_tag(to);
  const bool is_ours = tag != nullptr && std::string_view(tag) == heap_reference_tag;
  H5free_memory(tag);
  return is_ours && H5Tget_size(from) == H5Tget_size(to) ? 0 : -1;
}

/// Lowest byte first. One that is beyond any file's size stays so, and leaves room for sums.
Index heap_number(std::string_view bytes) {
  Index number = 0;
  for (const char byte : std::views::reverse(bytes))
    number = std::min(number, Index{1} << 52) * 256 + static_cast<unsigned char>(byte);
  return number;
}

}  // namespace

Hdf5Heap::Hdf5Heap(const File& file, hid_t root) : file_(file) {
  const hid_t creation = H5Fget_create_plist(root);
  hsize_t user_block = 0;
  H5Pget_userblock(creation, &user_block);
  H5Pget_sizes(creation, &address_bytes_, &length_bytes_);
  H5Pclose(creation);
  base_ = static_cast<Index>(std::min<hsize_t>(user_block, file.size()));

  const hid_t text = H5Tcreate(H5T_STRING, H5T_VARIABLE);
  const hid_t reference = make_reference_type();
  H5Tunregister(H5T_PERS_SOFT, heap_reference_tag, -1, -1, keep_heap_reference);
  H5Tregister(H5T_PERS_SOFT, heap_reference_tag, text, reference, keep_heap_reference);
  H5Tclose(reference);
  H5Tclose(text);
}

hid_t Hdf5Heap::make_reference_type() const {
  const hid_t type = H5Tcreate(H5T_OPAQUE, 4 + address_bytes_ + 4);
  H5Tset_tag(type, heap_reference_tag);
  return type;
}

/// A reference is the string's length, the address of a collection, and the number of an object in that.
std::optional<std::string_view> Hdf5Heap::follow(std::string_view reference) {
  const Index length = heap_number(reference.substr(0, 4));
  const Index address = heap_number(reference.substr(4, address_bytes_));
  if (length == 0 && address == 0) return "";
  const auto [place, is_new] = collections_.try_emplace(address);
  if (is_new) load(base_ + address, place->second);
  const auto& objects = place->second.objects;
  const auto object = objects.find(heap_number(reference.substr(4 + address_bytes_)));
  if (object == objects.end() || std::ssize(object->second) != length) return std::nullopt;
  return object->second;
}

/// Takes the objects up to the first that is damaged. The collection and each object have a head of 8 bytes
/// and a size, and start at a multiple of 8. The object 0 is free space.
void Hdf5Heap::load(Index address, Collection& collection) {
  const Index head = round_up(8 + static_cast<Index>(length_bytes_), 8);
  std::string& bytes = collection.bytes;
  const auto read = [&](Index count) {
    // Collections do not overlap, so together they are no larger than the file.
    if (count < head || count > file_.size() - std::max(address, loaded_bytes_)) return false;
    bytes.resize(count);
    file_.read_at(address, std::as_writable_bytes(std::span(bytes)));
    return true;
  };
  const auto number_at = [&](Index place, std::size_t count) {
    return heap_number(std::string_view(bytes).substr(place, count));
  };
  if (!read(head) || !bytes.starts_with("GCOL") || !read(number_at(8, length_bytes_))) return;
  loaded_bytes_ += std::ssize(bytes);

  for (Index place = head; place + head <= std::ssize(bytes);) {
    const Index number = number_at(place, 2);
    const Index size = number_at(place + 8, length_bytes_);
    if (number == 0 || size > std::ssize(bytes) - place - head) return;
    collection.objects.emplace(number, std::string_view(bytes).substr(place + head, size));
    place += head + round_up(size, 8);
  }
}

}  // namespace komet::detail
