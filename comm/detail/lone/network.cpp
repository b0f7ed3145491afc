#include <stdexcept>

#include <komet/comm/detail/network.hpp>

namespace komet::detail {
namespace {

class DoneTransfer final : public Transfer {
 public:
  bool done() override { return true; }
};

class LoneNetwork final : public Network {
 public:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 1; }
  [[nodiscard]] bool reaches_cards() const override { return true; }
  [[nodiscard]] bool takes_any_thread() const override { return true; }

  Pending send(int /*to*/, Tag /*tag*/, std::span<const std::byte> /*bytes*/, Owner /*owner*/) override {
    throw std::logic_error("a lone process has no rank to send to");
  }
  Pending receive(int /*from*/, Tag /*tag*/, std::span<std::byte> /*bytes*/, Owner /*owner*/) override {
    throw std::logic_error("a lone process has no rank to receive from");
  }
  std::optional<Arrival> probe(Tag /*tag*/) override { return std::nullopt; }

  Pending broadcast(int /*from*/, std::span<std::byte> /*bytes*/, Owner /*owner*/) override {
    return std::make_unique<DoneTransfer>();
  }
  Pending reduce(Numbers /*values*/, Reduction /*reduction*/, Owner /*owner*/) override {
    return std::make_unique<DoneTransfer>();
  }

  std::unique_ptr<Network> split(int /*colour*/) override { return lone_network(); }
};

}  // namespace

std::unique_ptr<Network> lone_network() { return std::make_unique<LoneNetwork>(); }

}  // namespace komet::detail
