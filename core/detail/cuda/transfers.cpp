#include <array>
#include <vector>

#include <komet/core/detail/cuda/handles.hpp>
#include <komet/core/detail/transfers.hpp>

namespace komet::detail {

struct Uploader::State {
  struct Copy {
    void* destination;
    const void* source;
    std::size_t bytes;
  };
  struct Batch {
    std::vector<cuda::PinnedBuffer> buffers;
    cuda::Event copied;
  };

  ExecutionSpace space;
  std::array<Batch, 2> batches;  ///< The host fills one while the other travels.
  std::size_t filling = 0;
  std::vector<Copy> staged;
  cuda::Stream stream;  ///< Last, so that it drains before the buffers go.
};

Uploader::Uploader(const ExecutionSpace& space) : state_(std::make_unique<State>()) { state_->space = space; }
Uploader::~Uploader() = default;

void* Uploader::stage_bytes(void* destination, std::size_t bytes) {
  State::Batch& batch = state_->batches[state_->filling];
  batch.copied.wait();
  if (batch.buffers.size() == state_->staged.size()) batch.buffers.emplace_back();
  void* const pinned = batch.buffers[state_->staged.size()].reserve(bytes);
  state_->staged.push_back({destination, pinned, bytes});
  return pinned;
}

void Uploader::send() {
  const cudaStream_t stream = state_->stream.get();
  for (const State::Copy& copy : state_->staged) {
    cuda::check(cudaMemcpyAsync(copy.destination, copy.source, copy.bytes, cudaMemcpyHostToDevice, stream),
                "uploading vectors");
  }
  state_->staged.clear();
  state_->batches[state_->filling].copied.record(stream);
  state_->filling = 1 - state_->filling;
}

void Uploader::hand_over() {
  state_->batches[1 - state_->filling].copied.hold_back(state_->space.cuda_stream());
}

struct Downloader::State {
  ExecutionSpace space;
  cuda::PinnedBuffer buffer;
  cuda::Event produced;
  cuda::Event copied;
  cuda::Stream stream;  ///< Last, so that it drains before the buffer goes.
};

Downloader::Downloader(const ExecutionSpace& space) : state_(std::make_unique<State>()) {
  state_->space = space;
}
Downloader::~Downloader() = default;

const void* Downloader::start_bytes(const void* source, std::size_t bytes) {
  const cudaStream_t stream = state_->stream.get();
  void* const pinned = state_->buffer.reserve(bytes);
  state_->produced.record(state_->space.cuda_stream());
  state_->produced.hold_back(stream);
  cuda::check(cudaMemcpyAsync(pinned, source, bytes, cudaMemcpyDeviceToHost, stream), "downloading records");
  state_->copied.record(stream);
  return pinned;
}

void Downloader::wait() { state_->copied.wait(); }

}  // namespace komet::detail
