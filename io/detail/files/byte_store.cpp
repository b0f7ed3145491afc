#include <algorithm>
#include <utility>

#include <komet/io/detail/files/byte_store.hpp>

namespace komet::detail {

ByteStore::ByteStore(Index memory, std::filesystem::path folder)
    : page_size_(std::clamp<Index>(memory / 8, Index{4} << 10, Index{1} << 20)),
      page_limit_(memory / page_size_ - 1),
      folder_(std::move(folder)) {}

void ByteStore::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const auto part = bytes.first(std::min(std::ssize(bytes), page_size_ - std::ssize(open_page_)));
    open_page_.reserve(page_size_);
    open_page_.insert(open_page_.end(), part.begin(), part.end());
    bytes = bytes.subspan(part.size());
    if (std::ssize(open_page_) < page_size_) return;

    if (std::ssize(pages_) < page_limit_) {
      pages_.push_back(std::exchange(open_page_, {}));
    } else {
      if (!overflow_) overflow_ = File::temporary(folder_);
      overflow_->write(open_page_);
      overflow_size_ += page_size_;
      open_page_.clear();
    }
  }
}

void ByteStore::read_at(Index offset, std::span<std::byte> bytes) const {
  const Index file_begin = std::ssize(pages_) * page_size_;
  const Index file_end = file_begin + overflow_size_;
  while (!bytes.empty()) {
    Index count = 0;
    if (offset >= file_begin && offset < file_end) {
      count = std::min(std::ssize(bytes), file_end - offset);
      overflow_->read_at(offset - file_begin, bytes.first(count));
    } else {
      const std::vector<std::byte>& page = offset < file_begin ? pages_[offset / page_size_] : open_page_;
      count = std::min(std::ssize(bytes), page_size_ - offset % page_size_);
      std::copy_n(page.begin() + offset % page_size_, count, bytes.begin());
    }
    offset += count;
    bytes = bytes.subspan(count);
  }
}

}  // namespace komet::detail
