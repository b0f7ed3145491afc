#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <hdf5.h>

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/read/hdf5_heap.hpp>
#include <komet/io/detail/read/sparse_source.hpp>

namespace komet::detail {

/// Anything that HDF5 has opened or made.
class Hdf5Handle {
 public:
  explicit Hdf5Handle(hid_t id) : id_(id) {}
  Hdf5Handle(Hdf5Handle&& other) noexcept : id_(other.id_) { other.id_ = -1; }
  ~Hdf5Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

/// An HDF5 file, whose groups and arrays go by their paths from its root. Every failure is an `Error`.
/// Nothing that lies in another file is read, and an array's shape is checked against what the file holds.
///
/// The library is not thread-safe, so only one of these exists at a time, and one thread uses it.
class Hdf5File {
 public:
  explicit Hdf5File(const std::filesystem::path& path);

  [[nodiscard]] const std::string& name() const { return file_.name(); }
  void check_unchanged() const { file_.check_unchanged(); }

  [[nodiscard]] bool has(const std::string& path) const;
  [[nodiscard]] bool is_group(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> members(const std::string& group) const;

  /// Of an array that must have so many dimensions.
  [[nodiscard]] std::vector<Index> shape(const std::string& path, int dimensions) const;

  /// Row after row. The list is quick if it is read in order, and must end before the file does.
  [[nodiscard]] NumberList numbers(const std::string& path, int dimensions = 1) const;
  [[nodiscard]] std::vector<Index> whole_numbers(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> texts(const std::string& path) const;

  /// Empty if there is no such attribute.
  [[nodiscard]] std::string text_attribute(const std::string& path, const std::string& key) const;
  [[nodiscard]] std::vector<Index> shape_attribute(const std::string& path) const;

  [[noreturn]] void refuse(const std::string& path, std::string_view fault) const;

 private:
  class Numbers;

  /// HDF5 would print its own account of a failure beside the exception's.
  class Silence {
   public:
    Silence();
    Silence(const Silence&) = delete;
    ~Silence();

   private:
    H5E_auto2_t printer_ = nullptr;
    void* argument_ = nullptr;
  };

  struct Array {
    Hdf5Handle data;
    Hdf5Handle type;
    std::vector<Index> shape;
    Index chunk_rows = 1;
  };

  template <class Result>
  Result checked(Result result, const std::string& path) const;
  [[nodiscard]] Hdf5Handle open_file(const std::filesystem::path& path) const;
  [[nodiscard]] Hdf5Handle open(const std::string& path) const;
  [[nodiscard]] Array open_array(const std::string& path, int dimensions) const;
  [[nodiscard]] Hdf5Handle open_attribute(const std::string& path, const std::string& key, Index count) const;
  void check_storage(const std::string& path, Array& array) const;
  template <class Read>
  std::vector<std::string> read_texts(const std::string& path, hid_t stored, Index count,
                                      const Read& read) const;

  File file_;
  std::scoped_lock<std::mutex> lock_;
  Silence silence_;
  mutable bool met_link_ = false;
  Hdf5Handle local_links_;
  Hdf5Handle root_;
  mutable Hdf5Heap heap_;
};

}  // namespace komet::detail
