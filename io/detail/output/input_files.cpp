#include <system_error>
#include <tuple>

#include <fmt/format.h>
#include <unistd.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/output/input_files.hpp>
#include <komet/io/detail/store/store_folder.hpp>

namespace komet::detail {

namespace fs = std::filesystem;

InputFiles::InputFiles(const std::vector<fs::path>& names) {
  constexpr std::size_t most_held = 16;
  for (const fs::path& name : names) {
    const fs::path path = name == "-" ? "/dev/stdin" : name;
    std::error_code unreadable;
    const fs::file_status status = fs::status(path, unreadable);
    if (fs::is_directory(status)) stores_.push_back(path);
    if (!fs::is_regular_file(status)) continue;
    paths_.push_back(path);
    if (::access(path.c_str(), R_OK) != 0) continue;
    if (held_.size() < most_held) {
      held_.push_back(File::open(path));
    } else if (struct stat found{}; ::stat(path.c_str(), &found) == 0) {
      closed_.emplace_back(path, found);
    }
  }
}

void InputFiles::check_spared_by(const Destination& output) const {
  for (const fs::path& input : paths_) {
    if (!is_same_file(output.path, input)) continue;
    throw UsageError(fmt::format("writing {} would overwrite the input {}; give the output another name",
                                 output.name, input.native()));
  }
  for (const fs::path& store : stores_) {
    if (!is_part_of_store(output.path, store)) continue;
    throw UsageError(
        fmt::format("writing {} would overwrite a part of the store {}; give the output another name",
                    output.name, store.native()));
  }
}

void InputFiles::check_unchanged() const {
  for (const File& file : held_) {
    file.check_unchanged();
    const struct stat before = file.status();
    struct stat now{};
    // One that was only moved or removed has given nothing but its own bytes.
    if (::stat(file.name().c_str(), &now) != 0) continue;
    if (now.st_dev != before.st_dev || now.st_ino != before.st_ino) throw_changed(file.name());
  }
  const auto version_of = [](const struct stat& status) {
    return std::tie(status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                    status.st_mtim.tv_nsec);
  };
  for (const auto& [path, before] : closed_) {
    struct stat now{};
    if (::stat(path.c_str(), &now) == 0 && version_of(now) != version_of(before))
      throw_changed(path.native());
  }
}

}  // namespace komet::detail
