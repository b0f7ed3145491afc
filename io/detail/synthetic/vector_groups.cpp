#include <vector>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/io/detail/synthetic/vector_groups.hpp>

namespace komet::detail {

void write_groups(Index vectors, File& file, const std::function<void(Range, std::string&)>& append_group) {
  std::vector<std::string> groups(Index{4} * host_worker_count());
  const Index vectors_per_round = std::ssize(groups) * vectors_per_group;
  for (Index round = 0; round < divide_up(vectors, vectors_per_round); ++round) {
    const Range part = piece_of({0, vectors}, vectors_per_round, round);
    const Index count = divide_up(part.size(), vectors_per_group);
    run_host_tasks("komet::generate", count, [&](Index group, int) {
      groups[group].clear();
      append_group(piece_of(part, vectors_per_group, group), groups[group]);
    });
    for (Index group = 0; group < count; ++group) file.write(groups[group]);
  }
}

}  // namespace komet::detail
