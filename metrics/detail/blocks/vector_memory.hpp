#pragma once

#include <memory>
#include <string>

#include <komet/core/detail/pages.hpp>
#include <komet/core/detail/views.hpp>

namespace komet::detail {

/// `allocate`, for a block's vectors. They are most of a run's memory, so a host's threads all give it back.
template <class T>
std::shared_ptr<T> allocate_vectors(const std::string& label, Index size) {
  const DeviceArray<T> array = allocate<T>(label, size);
  return {array.data(), [array](T* data) {
            if (runs_on_host) release_pages(data, array.size() * sizeof(T));
          }};
}

}  // namespace komet::detail
