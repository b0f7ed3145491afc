#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include <komet/core/detail/views.hpp>

namespace komet::detail::lattice {

/// An array in the execution space, at first all zero bytes. Copies share it.
class Bytes {
 public:
  Bytes() = default;
  Bytes(const std::string& label, Index size);

  [[nodiscard]] void* data() const { return words_.data(); }

  /// Replaces the contents with what `produce` leaves on the host. What it skips must have been zero.
  void write(const std::function<void(void*)>& produce) const;

  void read(const std::function<void(const void*)>& consume) const;

 private:
  DeviceArray<Index> words_;
};

/// The same for any type, without instantiating Kokkos's views and copies for each.
template <class T>
class Memory {
 public:
  Memory() = default;
  Memory(const std::string& label, Index size) : bytes_(label, size * static_cast<Index>(sizeof(T))) {}

  [[nodiscard]] T* data() const { return static_cast<T*>(bytes_.data()); }

  template <class Produce>
  void write(const Produce& produce) const {
    bytes_.write([&](void* host) { produce(static_cast<T*>(host)); });
  }

  template <class Consume>
  void read(const Consume& consume) const {
    bytes_.read([&](const void* host) { consume(static_cast<const T*>(host)); });
  }

 private:
  Bytes bytes_;
};

}  // namespace komet::detail::lattice
