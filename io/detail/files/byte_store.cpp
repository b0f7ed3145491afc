#include <algorithm>
#include <utility>

#include <komet/io/detail/files/byte_store.hpp>

namespace komet::detail {

ByteStore::ByteStore(Index memory, std::filesystem::path folder)
    : page_size_(std::clamp<Index>(memory / 8, Index{4} << 10, Index{1} << 20)),
      file_begin_(std::max<Index>(memory / page_size_ - 1, 1) * page_size_),
      folder_(std::move(folder)) {}

void ByteStore::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const auto part = bytes.first(std::min(std::ssize(bytes), page_size_ - std::ssize(waiting_)));
    waiting_.reserve(page_size_);
    waiting_.insert(waiting_.end(), part.begin(), part.end());
    bytes = bytes.subspan(part.size());
    if (std::ssize(waiting_) == page_size_) place_waiting();
  }
}

Index ByteStore::extend(Index bytes) {
  place_waiting();
  return claim(bytes);
}

void ByteStore::place_waiting() {
  write_at(claim(std::ssize(waiting_)), waiting_);
  waiting_.clear();
}

Index ByteStore::claim(Index bytes) {
  const Index end = placed_ + bytes;
  while (std::ssize(pages_) * page_size_ < std::min(end, file_begin_))
    pages_.push_back(std::make_unique_for_overwrite<std::byte[]>(page_size_));
  if (end > file_begin_ && !overflow_) overflow_ = File::temporary(folder_);
  return std::exchange(placed_, end);
}

void ByteStore::write_at(Index offset, std::span<const std::byte> bytes) {
  while (!bytes.empty() && offset < file_begin_) {
    const Index count = std::min(std::ssize(bytes), page_size_ - offset % page_size_);
    std::copy_n(bytes.begin(), count, &pages_[offset / page_size_][offset % page_size_]);
    offset += count;
    bytes = bytes.subspan(count);
  }
  if (!bytes.empty()) overflow_->write_at(offset - file_begin_, bytes);
}

void ByteStore::read_at(Index offset, std::span<std::byte> bytes) const {
  while (!bytes.empty() && offset < placed_) {
    Index count = std::min(std::ssize(bytes), placed_ - offset);
    if (offset < file_begin_) {
      count = std::min(count, page_size_ - offset % page_size_);
      std::copy_n(&pages_[offset / page_size_][offset % page_size_], count, bytes.begin());
    } else {
      overflow_->read_at(offset - file_begin_, bytes.first(count));
    }
    offset += count;
    bytes = bytes.subspan(count);
  }
  if (!bytes.empty()) std::copy_n(waiting_.begin() + (offset - placed_), bytes.size(), bytes.begin());
}

}  // namespace komet::detail
