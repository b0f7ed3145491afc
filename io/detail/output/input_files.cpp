#include <memory>
#include <system_error>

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
    } else {
      const File file = File::open_growing(path);
      closed_.push_back({file.name(), file.status(), std::make_unique<FileVersion>(file)});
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
  for (const auto& [name, before, version] : closed_) {
    if (::access(name.c_str(), R_OK) != 0) continue;
    struct stat now{};
    // Opening waits if a pipe has taken the name.
    if (::stat(name.c_str(), &now) != 0 || now.st_dev != before.st_dev || now.st_ino != before.st_ino ||
        !S_ISREG(now.st_mode) || !version->still_holds(File::open_growing(name))) {
      throw_changed(name);
    }
  }
}

}  // namespace komet::detail
