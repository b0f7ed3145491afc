#include <array>
#include <cstdlib>
#include <exception>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <dlfcn.h>

#include <komet/comm/detail/ranks.hpp>
#include <komet/comm/mpi.hpp>
#include <komet/core/error.hpp>

namespace komet {
namespace detail {
namespace {

void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw Error("MPI failed: " + std::string(text.data(), length));
}

MPI_Datatype type_of(std::span<std::int32_t> /*values*/) { return MPI_INT32_T; }
MPI_Datatype type_of(std::span<Index> /*values*/) { return MPI_INT64_T; }
MPI_Datatype type_of(std::span<float> /*values*/) { return MPI_FLOAT; }
MPI_Datatype type_of(std::span<double> /*values*/) { return MPI_DOUBLE; }

class MpiTransfer final : public Transfer {
 public:
  /// `start` is given the request to fill in.
  template <class Start>
  MpiTransfer(Owner owner, const Start& start) : owner_(std::make_unique<Owner>(std::move(owner))) {
    check(start(&request_));
  }

  MpiTransfer(const MpiTransfer&) = delete;
  MpiTransfer& operator=(const MpiTransfer&) = delete;

  ~MpiTransfer() override {
    // Only a failure leaves a transfer unfinished, and MPI may go on using its memory.
    if (request_ != MPI_REQUEST_NULL) [[maybe_unused]]
      const Owner* const kept_for_good = owner_.release();
  }

  bool done() override {
    int finished = 0;
    check(MPI_Test(&request_, &finished, MPI_STATUS_IGNORE));
    return finished != 0;
  }

 private:
  std::unique_ptr<Owner> owner_;
  MPI_Request request_ = MPI_REQUEST_NULL;
};

class MpiNetwork final : public Network {
 public:
  MpiNetwork(MPI_Comm parent, int colour) {
    check(MPI_Comm_split(parent, colour, 0, &ranks_));
    check(MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_RETURN));
    check(MPI_Comm_rank(ranks_, &rank_));
    check(MPI_Comm_size(ranks_, &size_));
  }

  MpiNetwork(const MpiNetwork&) = delete;
  MpiNetwork& operator=(const MpiNetwork&) = delete;

  ~MpiNetwork() override {
    int finalized = 0;
    MPI_Finalized(&finalized);
    // Freeing may wait for the other ranks, which have yet to hear of a failure.
    if (finalized == 0 && std::uncaught_exceptions() == 0) MPI_Comm_free(&ranks_);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  [[nodiscard]] bool reaches_cards() const override {
    // MPI may say yes over a network, or with drivers, on which it is slow or fails.
    const char* const allowed = std::getenv("KOMET_GPU_AWARE_MPI");
    if (allowed != nullptr && std::string_view(allowed) == "0") return false;
    // An extension of MPICH, Open MPI and their kin, which the library in use need not have.
    const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
    return query != nullptr && query() == 1;
  }

  [[nodiscard]] bool takes_any_thread() const override {
    int level = 0;
    check(MPI_Query_thread(&level));
    return level >= MPI_THREAD_SERIALIZED;
  }

  Pending send(int to, Tag tag, std::span<const std::byte> bytes, Owner owner) override {
    return std::make_unique<MpiTransfer>(std::move(owner), [&](MPI_Request* request) {
      return MPI_Issend(bytes.data(), count_of(bytes), MPI_BYTE, to, static_cast<int>(tag), ranks_, request);
    });
  }

  Pending receive(int from, Tag tag, std::span<std::byte> bytes, Owner owner) override {
    return std::make_unique<MpiTransfer>(std::move(owner), [&](MPI_Request* request) {
      return MPI_Irecv(bytes.data(), count_of(bytes), MPI_BYTE, from, static_cast<int>(tag), ranks_, request);
    });
  }

  std::optional<Arrival> probe(Tag tag) override {
    int found = 0;
    MPI_Status status;
    check(MPI_Iprobe(MPI_ANY_SOURCE, static_cast<int>(tag), ranks_, &found, &status));
    if (found == 0) return std::nullopt;
    int bytes = 0;
    check(MPI_Get_count(&status, MPI_BYTE, &bytes));
    return Arrival{status.MPI_SOURCE, bytes};
  }

  Pending broadcast(int from, std::span<std::byte> bytes, Owner owner) override {
    return std::make_unique<MpiTransfer>(std::move(owner), [&](MPI_Request* request) {
      return MPI_Ibcast(bytes.data(), count_of(bytes), MPI_BYTE, from, ranks_, request);
    });
  }

  Pending reduce(Numbers values, Reduction reduction, Owner owner) override {
    const MPI_Op operation = std::array<MPI_Op, 3>{MPI_SUM, MPI_MIN, MPI_MAX}[static_cast<int>(reduction)];
    return std::make_unique<MpiTransfer>(std::move(owner), [&](MPI_Request* request) {
      const auto start = [&](auto numbers) {
        return MPI_Iallreduce(MPI_IN_PLACE, numbers.data(), count_of(numbers), type_of(numbers), operation,
                              ranks_, request);
      };
      return std::visit(start, values);
    });
  }

  std::unique_ptr<Network> split(int colour) override { return std::make_unique<MpiNetwork>(ranks_, colour); }

 private:
  template <class T>
  static int count_of(std::span<T> items) {
    if (std::cmp_greater(items.size_bytes(), largest_transfer)) {
      throw Error("a message of " + std::to_string(items.size_bytes()) + " bytes is too large for MPI");
    }
    return static_cast<int>(items.size());
  }

  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace
}  // namespace detail

Communicator communicator_of(MPI_Comm ranks) {
  MPI_Comm node = MPI_COMM_NULL;
  int node_rank = 0;
  int node_size = 1;
  detail::check(MPI_Comm_split_type(ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  MPI_Comm_rank(node, &node_rank);
  MPI_Comm_size(node, &node_size);
  MPI_Comm_free(&node);
  return Communicator(std::make_shared<detail::Ranks>(std::make_unique<detail::MpiNetwork>(ranks, 0)),
                      node_rank, node_size);
}

}  // namespace komet
