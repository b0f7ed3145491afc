#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <komet/run/observer.hpp>
#include <komet/run/store.hpp>

namespace komet {

struct ViewRequest {
  std::filesystem::path store{};
  std::filesystem::path output = "-";  ///< A .tsv, a .tsv.gz, or `-` for standard output.
  std::filesystem::path histogram{};   ///< Empty for none.
  std::optional<Index> max_output{};
  std::optional<Index> memory{};  ///< For sorting.
  RowChoice choice{};
};

struct ViewOutcome {
  int way = 2;
  Index compared = 0;  ///< By the whole search.
  Index undefined = 0;
  Index rows = 0;
  bool cut_in_tie = false;
  Index stored_rows = 0;  ///< Chosen or not.
  /// Why other rows may meet the choice than those of the store. Show it even in a quiet run.
  std::string warning{};
};

/// `komet view`: writes a store as the text that its search would have.
ViewOutcome view_store(const ViewRequest& request, const Observer& observer = {});

}  // namespace komet
