#include <utility>

#include <komet/comm/communicator.hpp>
#include <komet/comm/detail/ranks.hpp>

namespace komet {

Communicator::Communicator() : Communicator(std::make_shared<detail::Ranks>(detail::lone_network())) {}

Communicator::Communicator(std::shared_ptr<detail::Ranks> ranks) : ranks_(std::move(ranks)) {}

int Communicator::rank() const { return ranks_->rank(); }

int Communicator::size() const { return ranks_->size(); }

}  // namespace komet
