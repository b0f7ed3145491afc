#include <algorithm>
#include <bit>
#include <utility>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/kernels/simd/strip_sifter.hpp>

namespace komet::detail {
namespace {

/// Screening a row costs as much as its lookups for so many words.
constexpr Index screening_words = 9;

/// Finishing so many pairs one by one costs as much as the tables for the next checkpoint.
constexpr Index few_passers = 64;

template <std::size_t pieces, class Visit>
void for_each_bit(const std::array<std::uint64_t, pieces>& bits, const Visit& visit) {
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    for (std::uint64_t left = bits[piece]; left != 0; left &= left - 1)
      visit(static_cast<Index>(64 * piece) + std::countr_zero(left));
  }
}

template <std::size_t pieces>
int count_bits(const std::array<std::uint64_t, pieces>& bits) {
  int count = 0;
  for (const std::uint64_t piece : bits) count += piece == 0 ? 0 : std::popcount(piece);
  return count;
}

std::int32_t lone_sign_product(const CallWord* one, const CallWord* other, Range words) {
  return with_widest_vectors([=] {
    Index sum = 0;
    for (Index word = words.begin; word < words.end; ++word)
      sum += dot(read_plane(one[word], Plane::sign), read_plane(other[word], Plane::sign));
    return static_cast<std::int32_t>(sum);
  });
}

}  // namespace

StripSifter::StripSifter(const LookupKernel& lookups, const SiftedProducts& products,
                         const CandidateList<const RowScreen*>& list, const StripTask& task,
                         const std::array<PackedRows, 2>& packed, std::byte* scratch)
    : lookups_(lookups),
      products_(products),
      list_(list),
      task_(task),
      packed_(packed),
      scratch_(scratch),
      planes_(plane_count(products)),
      live_{task.rows} {}

Index StripSifter::run() {
  std::fill(totals(0, task_.rows.begin), totals(planes_ * planes_, task_.rows.begin), 0);
  const Checkpoints& checkpoints = products_.checkpoints;
  int stop = 0;
  do {
    multiply(checkpoints.before(++stop));
  } while (stop < checkpoints.count && thin_out(stop) > few_passers);
  finish(stop);
  return multiplied_;
}

std::uint16_t* StripSifter::totals(Index product, Index row) const {
  return reinterpret_cast<std::uint16_t*>(scratch_ + lookups_.micro.scratch_bytes) +
         (product * task_.rows.size() + row - task_.rows.begin) * lookups_.micro.strip_columns;
}

void StripSifter::multiply(Range words) {
  const Index unit = lookups_.micro.unit_elements;
  const Range rounds{words.begin / unit, divide_up(words.end, unit)};
  for (Index column_plane = 0; column_plane < planes_; ++column_plane) {
    runs_.clear();
    for (Index row_plane = 0; row_plane < planes_; ++row_plane) {
      for (const Range rows : live_) {
        runs_.push_back({packed_[row_plane].from(rows.begin - task_.rows.begin), rows.size(),
                         totals(row_plane * planes_ + column_plane, rows.begin)});
      }
    }
    lookups_.add_rounds(runs_, {products_.columns.row_slice(task_.columns), plane(products_, column_plane)},
                        rounds, scratch_);
  }
  rounds_ = rounds.end;
  for (const Range rows : live_) multiplied_ += rows.size() * task_.columns.size() * words.size();
}

StripSifter::Passers StripSifter::read_and_screen(Index row, int stop) {
  for (Index product = 0; product < planes_ * planes_; ++product)
    lookups_.read_row(totals(product, row), rounds_, sums_[product].data());
  return screen(row, stop);
}

StripSifter::Passers StripSifter::screen(Index row, int stop) const {
  Passers passers{};
  for (Index piece = 0; piece * RowScreen::most_columns < task_.columns.size(); ++piece) {
    const Range all = piece_of(task_.columns, RowScreen::most_columns, piece);
    const Range wanted = overlap_of(all, {row + list_.lead + 1, all.end});
    if (wanted.size() == 0) continue;
    const MatrixRef<const std::int32_t> sums{&sums_[0][wanted.begin - task_.columns.begin], planes_ * planes_,
                                             wanted.size(), LookupKernel::widest_strip};
    passers[piece] = list_.screen->passing(row, wanted, sums, stop) << (wanted.begin - all.begin);
  }
  return passers;
}

Index StripSifter::thin_out(int stop) {
  const std::vector<Range> before = std::exchange(live_, {});
  const auto keep = [&](Range rows) {
    if (live_.empty() || live_.back().end != rows.begin) live_.push_back(rows);
    live_.back().end = rows.end;
  };

  // Neighbouring rows are alike. Where screening has cost more than it saved, ever more of them go unseen.
  constexpr Range leaps{16, 256};
  const Index saving = products_.checkpoints.before(stop + 1).size();
  const Index most_credit = 8 * screening_words;
  Index credit = 0;
  Index leap = leaps.begin;
  Index left = 0;
  for (const Range rows : before) {
    for (Index row = rows.begin; row < rows.end;) {
      const int passers = count_bits(read_and_screen(row, stop));
      credit = std::min(credit + (passers == 0 ? saving : -screening_words), most_credit);
      if (credit == most_credit) leap = leaps.begin;
      const Range done{row, std::min(row + 1 + (credit < 0 ? leap : 0), rows.end)};
      if (passers > 0) keep(done);
      left += passers + (done.size() - 1) * task_.columns.size();
      if (credit < 0) {
        credit = 0;
        leap = std::min(2 * leap, leaps.end);
      }
      row = done.end;
    }
  }
  return left;
}

void StripSifter::finish(int stop) {
  const Checkpoints& checkpoints = products_.checkpoints;
  const Range rest{checkpoints.edge(stop), checkpoints.length};
  for (const Range rows : live_) {
    for (Index row = rows.begin; row < rows.end; ++row) {
      Passers passers = read_and_screen(row, stop);
      if (stop < checkpoints.count) {
        for_each_bit(passers, [&](Index offset) {
          sums_[0][offset] += lone_sign_product(products_.rows.row(row),
                                                products_.columns.row(task_.columns.begin + offset), rest);
          multiplied_ += rest.size();
        });
        const Passers at_end = screen(row, checkpoints.count);
        for (Index piece = 0; piece < most_pieces; ++piece) passers[piece] &= at_end[piece];
      }
      const int count = count_bits(passers);
      if (count == 0) continue;
      Index place = claim_places(list_.found, count);
      if (place > list_.capacity) return;
      for_each_bit(passers, [&](Index offset) {
        const auto sum = [&](int product) { return sums_[product][offset]; };
        list_.write(place++,
                    {static_cast<std::int32_t>(row), static_cast<std::int32_t>(task_.columns.begin + offset),
                     products_.by_cells ? sum(0) - sum(1) - sum(2) + sum(3) : sum(0)});
      });
    }
  }
}

}  // namespace komet::detail
