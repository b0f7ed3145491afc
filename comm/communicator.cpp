#include <utility>

#include <komet/comm/communicator.hpp>
#include <komet/comm/detail/ranks.hpp>

namespace komet {

Communicator::Communicator() : Communicator(std::make_shared<detail::Ranks>(detail::lone_network())) {}

Communicator::Communicator(std::shared_ptr<detail::Ranks> ranks, int node_rank, int node_size)
    : ranks_(std::move(ranks)), node_rank_(node_rank), node_size_(node_size) {}

int Communicator::rank() const { return ranks_->rank(); }

int Communicator::size() const { return ranks_->size(); }

void Communicator::together(const std::function<void()>& work) const { ranks_->together(work); }

std::string Communicator::broadcast(const std::string& text) const { return ranks_->broadcast(text); }

std::vector<Index> Communicator::gather_all(Index own) const { return ranks_->gather_all(own); }

}  // namespace komet
