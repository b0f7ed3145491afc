#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include <komet/io/detail/read/sparse_entries.hpp>

namespace komet::detail {
namespace {

constexpr Index run_buffer_bytes = Index{16} << 10;

/// Beyond `max_vectors`.
constexpr std::uint32_t end_of_run = std::numeric_limits<std::uint32_t>::max();

template <class Stored>
void put_packed(Stored stored, std::byte*& out) {
  std::memcpy(out, &stored, sizeof stored);
  out += sizeof stored;
}

void put_packed_number(std::uint64_t number, std::byte*& out) {
  for (; number >= 128; number >>= 7) *out++ = static_cast<std::byte>((number & 127) | 128);
  *out++ = static_cast<std::byte>(number);
}

/// A radix sort, which is stable.
void sort_by_vector(std::vector<SparseEntry>& entries, std::vector<SparseEntry>& spare) {
  constexpr int digit_bits = 11;
  for (int shift = 0; !std::ranges::is_sorted(entries, {}, &SparseEntry::vector); shift += digit_bits) {
    const auto digit = [&](const SparseEntry& entry) {
      return entry.vector >> shift & ((1U << digit_bits) - 1);
    };
    std::vector<Index> starts(Index{1} << digit_bits);
    for (const SparseEntry& entry : entries) ++starts[digit(entry)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), Index{0});
    spare.resize(entries.size());
    for (const SparseEntry& entry : entries) spare[starts[digit(entry)]++] = entry;
    entries.swap(spare);
  }
}

}  // namespace

void EntryPacker::pack_sample(const SparseEntry& entry, std::byte*& out) {
  // A step back wraps around, and so does the sum that undoes it.
  const std::uint64_t lead = std::uint64_t{entry.sample - last_.sample} << 2;
  const double value = entry.value;
  last_.sample = entry.sample;
  if (!std::signbit(value) && value < 256 && static_cast<std::uint8_t>(value) == value) {
    put_packed_number(lead | as_byte, out);
    put_packed(static_cast<std::uint8_t>(value), out);
  } else if (std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value) {
    put_packed_number(lead | as_float, out);
    put_packed(static_cast<float>(value), out);
  } else {
    put_packed_number(lead | as_double, out);
    put_packed(value, out);
  }
}

void EntryPacker::pack(const SparseEntry& entry, std::byte*& out) {
  put_packed_number(entry.vector - std::exchange(last_.vector, entry.vector), out);
  pack_sample(entry, out);
}

EntrySorter::EntrySorter(Index memory, std::filesystem::path folder)
    : run_entries_(
          std::clamp<Index>(memory / 4 / Index{sizeof(SparseEntry)}, Index{1} << 14, Index{1} << 20)),
      store_(std::clamp<Index>(memory / 2, 0, Index{64} << 20), std::move(folder)) {}

void EntrySorter::end_run() {
  sort_by_vector(pending_, spare_);
  const Index begin = runs_.empty() ? 0 : runs_.back().unread.end;
  Run& run = runs_.emplace_back(Run{{begin, begin}});
  std::vector<std::byte> bytes(run_buffer_bytes + EntryPacker::most_bytes);
  EntryPacker packer;
  for (auto entry = pending_.begin(); entry != pending_.end();) {
    std::byte* out = bytes.data();
    while (entry != pending_.end() && out - bytes.data() < run_buffer_bytes) packer.pack(*entry++, out);
    store_.append({bytes.data(), out});
    run.unread.end += out - bytes.data();
  }
  pending_.clear();
}

void EntrySorter::advance(Run& run) const {
  if (std::ssize(run.buffer) - run.used < EntryPacker::most_bytes && run.unread.size() > 0) {
    run.buffer.erase(run.buffer.begin(), run.buffer.begin() + std::exchange(run.used, 0));
    const Index count = std::min(run.unread.size(), run_buffer_bytes - std::ssize(run.buffer));
    run.buffer.resize(run.buffer.size() + count);
    store_.read_at(run.unread.begin, std::span(run.buffer).last(count));
    run.unread.begin += count;
  }
  if (run.used == std::ssize(run.buffer)) {
    run.next.vector = end_of_run;
    return;
  }
  const std::byte* in = &run.buffer[run.used];
  run.next = run.packer.unpack(in);
  run.used = in - run.buffer.data();
}

void EntrySorter::take(Index vector, std::vector<SparseEntry>& entries) {
  if (vector == 0) {
    end_run();
    pending_ = std::vector<SparseEntry>();
    spare_ = std::vector<SparseEntry>();
    for (Run& run : runs_) advance(run);
  }
  for (Run& run : runs_) {
    for (; run.next.vector == vector; advance(run)) entries.push_back(run.next);
  }
}

}  // namespace komet::detail
