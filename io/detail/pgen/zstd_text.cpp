#include <memory>
#include <new>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <zstd.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/pgen/zstd_text.hpp>

namespace komet::detail {
namespace {

class ZstdReader {
 public:
  explicit ZstdReader(File file) : file_(std::move(file)) {
    if (!context_) throw std::bad_alloc();
  }

  /// Fills `text`, unless the file ends first, and returns how much.
  Index read(std::span<char> text) {
    ZSTD_outBuffer output{text.data(), text.size(), 0};
    while (output.pos < output.size) {
      if (input_.pos == input_.size)
        input_ = {bytes_.data(), static_cast<std::size_t>(file_.read(bytes_)), 0};
      if (input_.size == 0 && !is_in_frame_) break;
      const std::size_t before = output.pos;
      const std::size_t status = ZSTD_decompressStream(context_.get(), &output, &input_);
      if (ZSTD_isError(status) != 0) refuse(ZSTD_getErrorName(status));
      is_in_frame_ = status != 0;
      if (input_.size == 0 && is_in_frame_ && output.pos == before) refuse("it stops within a frame");
    }
    return static_cast<Index>(output.pos);
  }

 private:
  [[noreturn]] void refuse(std::string_view fault) const {
    throw Error(
        fmt::format("{}: the file is truncated or damaged, or is not Zstandard ({}); fetch or write it again",
                    file_.name(), fault));
  }

  File file_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::vector<std::byte> bytes_ = std::vector<std::byte>(ZSTD_DStreamInSize());
  ZSTD_inBuffer input_{};
  bool is_in_frame_ = false;
};

}  // namespace

LineReader zstd_lines(File file) {
  std::string name = file.name();
  return {std::move(name), [reader = std::make_shared<ZstdReader>(std::move(file))](std::span<char> text) {
            return reader->read(text);
          }};
}

}  // namespace komet::detail
