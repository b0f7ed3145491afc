#include <komet/io/detail/output/input_files.hpp>
#include <komet/io/detail/output/unfinished_file.hpp>
#include <komet/io/process.hpp>

namespace komet {

void print_output(std::string_view text) { detail::File::standard_output().write(text); }

void check_printing_spares(const std::filesystem::path& input) {
  detail::InputFiles({input}).check_spared_by(detail::find_destination("-"));
}

void remove_unfinished_files() noexcept { detail::UnfinishedFile::remove_all(); }

}  // namespace komet
