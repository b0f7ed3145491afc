#pragma once

// The CUDA runtime's objects, owned, and its errors as exceptions.

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>

#include <cuda_runtime_api.h>

#include <komet/core/error.hpp>

namespace komet::detail::cuda {

/// `doing` completes "the GPU failed while ...".
inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  throw Error(std::string("the GPU failed while ") + doing + ": " + cudaGetErrorString(status) +
              (status == cudaErrorMemoryAllocation ? "; set a smaller --memory, or use more cards" : ""));
}

template <auto destroy>
struct Destroy {
  void operator()(auto* handle) const { destroy(handle); }
};

template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<destroy>>;

/// A stream that does not wait for the default stream, on which Kokkos may be running.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
  }
  /// Its copies may be using memory that is about to be freed.
  ~Stream() { cudaStreamSynchronize(get()); }

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }

 private:
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
};

/// A point in a stream. One that was never recorded counts as reached.
class Event {
 public:
  Event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    event_.reset(event);
  }

  void record(cudaStream_t stream) { check(cudaEventRecord(event_.get(), stream), "recording an event"); }
  void hold_back(cudaStream_t stream) {
    check(cudaStreamWaitEvent(stream, event_.get(), 0), "ordering streams");
  }
  void wait() { check(cudaEventSynchronize(event_.get()), "waiting for a copy"); }

 private:
  Owned<cudaEvent_t, cudaEventDestroy> event_;
};

/// Page-locked host memory, which a copy needs in order to run beside other work.
class PinnedBuffer {
 public:
  /// Grows at least twofold, since pinning is slow. The contents are then lost.
  void* reserve(std::size_t bytes) {
    if (bytes > capacity_) {
      const std::size_t grown = bytes > 2 * capacity_ ? bytes : 2 * capacity_;
      memory_.reset();
      capacity_ = 0;
      void* memory = nullptr;
      check(cudaMallocHost(&memory, grown), "pinning host memory");
      memory_.reset(memory);
      capacity_ = grown;
    }
    return memory_.get();
  }

 private:
  Owned<void*, cudaFreeHost> memory_;
  std::size_t capacity_ = 0;
};

}  // namespace komet::detail::cuda
