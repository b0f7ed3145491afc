// Between two parallel regions, libgomp's threads spin for several milliseconds before they sleep. On a busy
// machine they so use up the time slices of the threads that they wait for.
//
// libgomp has no call to change that: it asks for GOMP_SPINCOUNT as it is loaded, before a program can set
// it. So the programs answer in the C library's place. The environment stays as it is, and the user's own
// setting holds. This file is no part of any library.

#include <array>
#include <cstring>

#include <unistd.h>

namespace {

char* find_variable(const char* name) {
  const std::size_t length = std::strlen(name);
  for (char* const* entry = environ; length > 0 && entry != nullptr && *entry != nullptr; ++entry) {
    if (std::strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') return *entry + length + 1;
  }
  return nullptr;
}

}  // namespace

extern "C" char* getenv(const char* name) noexcept {
  // About as long as waking a thread takes. python/komet/_spins.py has the same number.
  static constinit std::array<char, 5> spins{"3000"};
  char* const value = find_variable(name);
  const bool is_left_to_us = value == nullptr && std::strcmp(name, "GOMP_SPINCOUNT") == 0 &&
                             find_variable("OMP_WAIT_POLICY") == nullptr;
  return is_left_to_us ? spins.data() : value;
}
