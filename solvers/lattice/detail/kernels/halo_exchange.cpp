#include <komet/core/detail/transfers.hpp>
#include <komet/lattice/detail/kernels/halo_exchange.hpp>

namespace komet::detail::lattice {

/// One direction. It holds all the memory that its transfers use, which a failed one may keep.
struct HaloExchange::Channel {
  explicit Channel(const ExecutionSpace& space) : downloader(space), uploader(space) {}

  Memory<std::byte> outgoing;
  Memory<std::byte> incoming;
  Range bytes;
  int to = 0;
  int from = 0;
  std::span<const std::byte> message;
  Downloader downloader;
  Uploader uploader;
};

HaloExchange::HaloExchange(const ExecutionSpace& space, const Stencil& stencil, Index site_bytes)
    : space_(space),
      ranks_(stencil.domain().ranks()),
      direct_(!runs_on_host && ranks_.network().reaches_cards()),
      outgoing_("komet::lattice::outgoing", stencil.halo_sites() * site_bytes),
      incoming_("komet::lattice::incoming", stencil.halo_sites() * site_bytes) {
  for (int direction = 0; direction < directions; ++direction) {
    const Range face = stencil.face(direction);
    if (face.size() == 0) continue;
    Channel& channel = *channels_.emplace_back(std::make_shared<Channel>(space));
    channel.outgoing = outgoing_;
    channel.incoming = incoming_;
    channel.bytes = {face.begin * site_bytes, face.end * site_bytes};
    channel.to = stencil.domain().neighbour_rank(axis_of(direction), -step_of(direction));
    channel.from = stencil.domain().neighbour_rank(axis_of(direction), step_of(direction));
  }
}

void HaloExchange::start() {
  if (channels_.empty()) return;
  if (direct_) space_.fence();
  for (const auto& channel : channels_) {
    const std::span<const std::byte> face(outgoing_.data() + channel->bytes.begin, channel->bytes.size());
    channel->message = direct_ ? face : channel->downloader.start(face.data(), channel->bytes.size());
  }
  // Staged copies are waited for in `finish`, when the card has the interior to work on.
  if (direct_ || runs_on_host) post();
}

void HaloExchange::post() {
  // All ranks go through the directions in one order, which tells apart two messages from the same rank.
  for (const auto& channel : channels_) {
    std::span<std::byte> face(incoming_.data() + channel->bytes.begin, channel->bytes.size());
    if (!direct_) {
      // The last hop, which read this face, was queued before the download.
      channel->downloader.wait();
      face = channel->uploader.stage(face.data(), channel->bytes.size());
    }
    transfers_.push_back(ranks_.network().receive(channel->from, Tag::vectors, face, channel));
    transfers_.push_back(ranks_.network().send(channel->to, Tag::vectors, channel->message, channel));
  }
}

bool HaloExchange::make_progress() {
  bool all_done = true;
  for (const Pending& transfer : transfers_) all_done = transfer->done() && all_done;
  return all_done;
}

void HaloExchange::finish() {
  if (transfers_.empty()) post();
  ranks_.wait([&] { return make_progress(); });
  transfers_.clear();
  if (direct_) return;
  for (const auto& channel : channels_) {
    channel->uploader.send();
    channel->uploader.hand_over();
  }
}

}  // namespace komet::detail::lattice
