#include <cstring>

#include <komet/eigen/detail/device.hpp>

namespace komet::detail::eigen {

void Device::copy_bytes(const Dense<std::byte>& from, const Dense<std::byte>& to) const {
  for (Index column = 0; column < to.columns; ++column) {
    std::memcpy(to.column(column), from.column(column), to.rows);
  }
}

void Device::clear_bytes(const Dense<std::byte>& target) const {
  for (Index column = 0; column < target.columns; ++column)
    std::memset(target.column(column), 0, target.rows);
}

}  // namespace komet::detail::eigen
