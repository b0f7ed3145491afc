#include <algorithm>
#include <cerrno>
#include <map>
#include <numeric>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/join/input_list.hpp>
#include <komet/io/text.hpp>

namespace komet {

std::string input_name(const std::filesystem::path& path, const InputOptions& options) {
  if (options.further_inputs.empty()) return path.native();
  return fmt::format("{} (and {})", path.native(), counted(std::ssize(options.further_inputs), "more file"));
}

namespace detail {
namespace {

Format format_among_several(const std::filesystem::path& path, const FormatCheck& check) {
  try {
    return check(path);
  } catch (const UsageError& error) {
    if (std::string_view(error.what()).find(path.native()) != std::string_view::npos) throw;
    throw UsageError(fmt::format("{}: {}", path.native(), error.what()));
  }
}

void check_same_kind(const ListedInput& first, const ListedInput& next) {
  if (has_two_axes(first.format) == has_two_axes(next.format)) return;
  const bool is_first = has_two_axes(first.format);
  throw UsageError(
      fmt::format("{} is a table or array and {} is not, so they cannot be one input; make them alike with "
                  "komet convert, or put -o before the name of an output",
                  (is_first ? first : next).path.native(), (is_first ? next : first).path.native()));
}

/// Each file's bytes; 0 for a pipe or a folder.
std::vector<double> sizes_of_distinct(const std::vector<ListedInput>& inputs) {
  std::map<std::pair<dev_t, ino_t>, const ListedInput*> seen;
  std::vector<double> sizes;
  sizes.reserve(inputs.size());
  for (const ListedInput& input : inputs) {
    struct stat status{};
    if (input.path == "-") {
      status = File::standard_input().status();
    } else if (::stat(input.path.c_str(), &status) != 0) {
      throw_file_error("open", input.path.native(), errno);
    }
    const ListedInput* const earlier = std::exchange(seen[{status.st_dev, status.st_ino}], &input);
    if (earlier != nullptr) {
      throw UsageError(
          fmt::format("{} is given twice{}; give each input once", input.path.native(),
                      earlier->path == input.path ? "" : ", first as " + earlier->path.native()));
    }
    sizes.push_back(S_ISREG(status.st_mode) ? static_cast<double>(status.st_size) : 0);
  }
  return sizes;
}

/// Each input may keep itself and a temporary file open, and `--pcs` opens them all again.
void allow_open_inputs(std::size_t inputs) {
  const rlim_t wanted = 4 * inputs + 256;
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) return;
  limit.rlim_cur = std::min(wanted, limit.rlim_max);
  // If that is too few, the file that cannot be opened says so.
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

std::vector<std::filesystem::path> inputs_of(const std::filesystem::path& path, const InputOptions& options) {
  std::vector<std::filesystem::path> paths{path};
  paths.insert(paths.end(), options.further_inputs.begin(), options.further_inputs.end());
  return paths;
}

std::vector<ListedInput> list_inputs(const std::filesystem::path& path, const InputOptions& options,
                                     const FormatCheck& check) {
  if (options.held) throw UsageError("a table in memory takes no further inputs; join the tables first");
  std::vector<ListedInput> inputs;
  inputs.reserve(options.further_inputs.size() + 1);
  for (const std::filesystem::path& file : inputs_of(path, options)) {
    inputs.push_back({file, format_among_several(file, check)});
    check_same_kind(inputs.front(), inputs.back());
  }

  std::vector<double> sizes = sizes_of_distinct(inputs);
  std::ranges::replace(sizes, 0.0, std::max(std::ranges::max(sizes), 1.0));
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  for (std::size_t file = 0; file < inputs.size(); ++file) {
    const double share = std::min(static_cast<double>(options.memory), 0x1p62) * sizes[file] / total;
    inputs[file].memory = std::max<Index>(static_cast<Index>(share), 1);
  }
  allow_open_inputs(inputs.size());
  return inputs;
}

}  // namespace detail
}  // namespace komet
