#pragma once

#include <atomic>
#include <filesystem>

namespace komet::detail {

/// A fresh hidden name in `folder`. The file of that name is removed when this object goes, and also by
/// `remove_all`; renaming the file is the only way to keep it.
class UnfinishedFile {
 public:
  explicit UnfinishedFile(const std::filesystem::path& folder);
  ~UnfinishedFile();
  UnfinishedFile(const UnfinishedFile&) = delete;
  UnfinishedFile& operator=(const UnfinishedFile&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  static void remove_all() noexcept;

 private:
  std::filesystem::path path_;
  std::atomic<const char*>* slot_ = nullptr;
};

}  // namespace komet::detail
