#include <algorithm>
#include <charconv>
#include <cstdint>
#include <iterator>
#include <span>
#include <system_error>

#include <fmt/format.h>

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/join/input_list.hpp>
#include <komet/io/detail/read/mtx.hpp>
#include <komet/io/detail/results/ranking_options.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/store/encoding.hpp>

namespace komet::detail {
namespace {

namespace fs = std::filesystem;

bool is_plain(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         std::string_view("./_-").find(letter) != std::string_view::npos;
}

std::optional<std::string> decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t place = 0; place < text.size(); ++place) {
    if (text[place] != '%') {
      bytes += text[place];
      continue;
    }
    const std::string_view digits = text.substr(place + 1, 2);
    std::uint8_t byte = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2)
      return std::nullopt;
    bytes += static_cast<char>(byte);
    place += 2;
  }
  return bytes;
}

}  // namespace

RunRanking ranking_of(const fs::path& input, const InputOptions& options, const Quantiles& quantiles,
                      const std::vector<std::string>& samples) {
  RunRanking ranking = options_set_in({options, quantiles.share});
  if (ranking.empty()) return ranking;
  if (const std::string mark = mark_of_inputs(input, options); !mark.empty()) ranking.emplace("input", mark);
  if (!samples.empty()) ranking.emplace("samples", mark_of_names(samples));
  return ranking;
}

std::string ranking_text(const RunRanking& ranking) {
  std::string text;
  for (const auto& [name, value] : ranking) {
    text += (text.empty() ? "" : "&") + name + "=";
    for (const char letter : value)
      text += is_plain(letter) ? std::string(1, letter)
                               : fmt::format("%{:02X}", static_cast<std::uint8_t>(letter));
  }
  return text;
}

std::optional<RunRanking> parse_ranking(std::string_view text) {
  RunRanking ranking;
  while (!text.empty()) {
    const std::string_view entry = take_until('&', text);
    const std::size_t sign = entry.find('=');
    const auto value = sign == std::string_view::npos ? std::nullopt : decoded(entry.substr(sign + 1));
    if (!value) return std::nullopt;
    ranking.emplace(entry.substr(0, sign), *value);
  }
  RankingOptions options;
  const std::size_t known = fill_in(ranking, Reach::samples, options).size();
  if (known + ranking.count("input") + ranking.count("samples") != ranking.size()) return std::nullopt;
  return ranking;
}

std::vector<fs::path> lists_of(const RunRanking& ranking) {
  RankingOptions run;
  fill_in(ranking, Reach::samples, run);
  const Filters& filters = run.reading.filters;
  return {filters.keep, filters.remove, filters.extract, filters.exclude};
}

std::string mark_of_names(const std::vector<std::string>& samples) {
  std::string bytes;
  for (const std::string& name : samples) put_text(bytes, name);
  return fmt::format("{}-{:08x}", samples.size(), checksum_of(bytes));
}

std::string mark_of(const fs::path& input) {
  std::error_code unreadable;
  const fs::path file = fs::is_directory(input, unreadable) ? find_mtx_files(input).matrix : input;
  if (file == "-" || !fs::is_regular_file(file, unreadable)) return "";
  const File bytes = File::open(file);
  const Index size = bytes.size();
  const Index length = std::min<Index>(size, Index{1} << 18);
  std::string ends(2 * length, '\0');
  bytes.read_at(0, std::as_writable_bytes(std::span(ends).first(length)));
  bytes.read_at(size - length, std::as_writable_bytes(std::span(ends).last(length)));
  return fmt::format("{}-{:08x}", size, checksum_of(ends));
}

std::string mark_of_inputs(const fs::path& input, const InputOptions& options) {
  if (options.held) return "";
  if (options.further_inputs.empty()) return mark_of(input);
  std::vector<std::string> marks;
  std::ranges::transform(inputs_of(input, options), std::back_inserter(marks), mark_of);
  return std::ranges::count(marks, "") > 0 ? "" : mark_of_names(marks);
}

}  // namespace komet::detail
