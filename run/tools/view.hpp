#pragma once

#include <filesystem>
#include <optional>

#include <komet/run/observer.hpp>

namespace komet {

struct ViewRequest {
  std::filesystem::path store{};
  std::filesystem::path output = "-";  ///< A .tsv, a .tsv.gz, or `-` for standard output.
  std::filesystem::path histogram{};   ///< Empty for none.
  std::optional<Index> max_output{};
  std::optional<Index> memory{};  ///< For sorting.
};

struct ViewOutcome {
  int way = 2;
  Index compared = 0;
  Index undefined = 0;
  Index rows = 0;
  bool cut_in_tie = false;
};

/// `komet view`: writes a store as the text that its search would have.
ViewOutcome view_store(const ViewRequest& request, const Observer& observer = {});

}  // namespace komet
