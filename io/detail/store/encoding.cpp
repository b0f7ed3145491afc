#include <utility>
#include <vector>

#include <zlib.h>

#include <komet/io/detail/store/encoding.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {

std::uint32_t checksum_of(std::string_view bytes, std::uint32_t earlier) {
  return static_cast<std::uint32_t>(
      crc32_z(earlier, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void Decoder::refuse() const {
  throw Error(std::string(name_) +
              ": its checksums hold, but it does not follow the store's format; remove the file, and run the "
              "search again with --resume");
}

std::array<EncodedList, 5> encode_labels(const Labels& labels) {
  const auto encode = [](const auto& list, const auto& put) {
    constexpr Index step = 2048;
    EncodedList encoded{std::ssize(list)};
    std::vector<std::string> pieces(divide_up(encoded.count, step));
    run_tasks("komet::encode_labels", std::ssize(pieces), [&](Index piece, int /*worker*/) {
      const Range some = piece_of({0, encoded.count}, step, piece);
      std::string bytes;
      for (Index place = some.begin; place < some.end; ++place) put(bytes, list[place]);
      pieces[piece] = std::move(bytes);
    });
    for (const std::string& bytes : pieces) encoded.entries += bytes;
    return encoded;
  };
  return {encode(labels.records, put_number), encode(labels.ids, put_text),
          encode(labels.chromosomes, put_text), encode(labels.positions, put_number),
          encode(labels.alleles, [](std::string& out, const auto& alleles) {
            for (const std::string& allele : alleles) put_text(out, allele);
          })};
}

Labels decode_labels(Decoder bytes, Index vectors) {
  Labels labels;
  const auto sized = [&](auto& list, bool is_optional) -> auto& {
    list.resize(bytes.length());
    bytes.require(std::ssize(list) == vectors || (is_optional && list.empty()));
    return list;
  };
  for (Index& record : sized(labels.records, false)) record = bytes.number();
  for (std::string& id : sized(labels.ids, false)) id = bytes.text();
  for (std::string& chromosome : sized(labels.chromosomes, true)) chromosome = bytes.text();
  for (Index& position : sized(labels.positions, true)) position = bytes.number();
  for (auto& alleles : sized(labels.alleles, true)) {
    for (std::string& allele : alleles) allele = bytes.text();
  }
  return labels;
}

}  // namespace komet::detail
