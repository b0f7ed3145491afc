#include <komet/core/detail/transfers.hpp>

namespace komet::detail {

struct Uploader::State {};

Uploader::Uploader(const ExecutionSpace& /*space*/) {}
Uploader::~Uploader() = default;

void* Uploader::stage_bytes(void* destination, std::size_t /*bytes*/) { return destination; }

void Uploader::send() {}

void Uploader::hand_over() {}

struct Downloader::State {
  ExecutionSpace space;
};

Downloader::Downloader(const ExecutionSpace& space) : state_(std::make_unique<State>(State{space})) {}
Downloader::~Downloader() = default;

const void* Downloader::start_bytes(const void* source, std::size_t /*bytes*/) { return source; }

void Downloader::wait() { state_->space.fence(); }

}  // namespace komet::detail
