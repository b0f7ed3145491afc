#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/kernels/simd/strip_sifter.hpp>

namespace komet::detail {
namespace {

/// Screening a row costs as much as its lookups for so many words.
constexpr Index screening_words = 15;

/// Finishing so many pairs one by one costs as much as the tables for the next checkpoint.
constexpr Index few_passers = 64;

/// Calls `visit` with the place in the strip of each column that passes with a row of a batch.
template <class Passers, class Visit>
void for_each_passer(const Passers& passers, Index own_row, const Visit& visit) {
  for (Index piece = 0; piece < std::ssize(passers); ++piece) {
    for (std::uint64_t left = passers[piece][own_row]; left != 0; left &= left - 1)
      visit(piece * RowScreen::most_columns + std::countr_zero(left));
  }
}

template <class Passers>
int count_passers(const Passers& passers, Index own_row) {
  int count = 0;
  for (const auto& piece : passers) count += piece[own_row] == 0 ? 0 : std::popcount(piece[own_row]);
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

std::int32_t* StripSifter::sums(Index own_row, Index product) {
  return &sums_[(own_row * planes_ * planes_ + product) * lookups_.micro.strip_columns];
}

void StripSifter::read(Range batch) {
  const Index products = planes_ * planes_;
  for (Index product = 0; product < products; ++product) {
    lookups_.read_rows(totals(product, batch.begin), rounds_,
                       {sums(0, product), batch.size(), lookups_.micro.strip_columns,
                        products * lookups_.micro.strip_columns});
  }
}

StripSifter::Passers StripSifter::screen(Range batch, int stop) {
  const MatrixRef<const std::int32_t> all{sums_.data(), batch.size() * planes_ * planes_,
                                          task_.columns.size(), lookups_.micro.strip_columns};
  Passers passers{};
  for (Index piece = 0; piece < divide_up(all.columns, RowScreen::most_columns); ++piece) {
    const Range columns = piece_of(task_.columns, RowScreen::most_columns, piece);
    list_.screen->find_passers(batch, columns,
                               all.column_slice(piece_of({0, all.columns}, RowScreen::most_columns, piece)),
                               stop, passers[piece].data());
    for (Index row = std::max(batch.begin, columns.begin - list_.lead); row < batch.end; ++row) {
      const Index unwanted = row + list_.lead + 1 - columns.begin;
      passers[piece][row - batch.begin] &= unwanted < 64 ? ~std::uint64_t{0} << unwanted : 0;
    }
  }
  return passers;
}

Index StripSifter::thin_out(int stop) {
  const std::vector<Range> before = std::exchange(live_, {});
  const auto keep = [&](Range rows) {
    if (live_.empty() || live_.back().end != rows.begin) live_.push_back(rows);
    live_.back().end = rows.end;
  };

  // Neighbouring rows are alike. Where screening has cost more than it saved, ever more of them go unseen,
  // and then a single one is tried.
  constexpr Range leaps{32, 512};
  const Index saving = products_.checkpoints.before(stop + 1).size();
  const Index most_credit = batch_rows * screening_words;
  Index credit = 0;
  Index leap = leaps.begin;
  Index left = 0;
  for (const Range rows : before) {
    for (Index row = rows.begin; row < rows.end;) {
      const Range batch = piece_of({row, rows.end}, credit == 0 ? 1 : batch_rows, 0);
      read(batch);
      const Passers passers = screen(batch, stop);
      for (; row < batch.end; ++row) {
        const int count = count_passers(passers, row - batch.begin);
        if (count > 0) keep({row, row + 1});
        left += count;
        credit += count > 0 ? -screening_words : saving;
      }
      if (credit >= most_credit) leap = leaps.begin;
      if (credit < 0 && row < rows.end) {
        const Range unseen = piece_of({row, rows.end}, leap, 0);
        keep(unseen);
        left += unseen.size() * task_.columns.size();
        row = unseen.end;
        leap = std::min(2 * leap, leaps.end);
      }
      credit = clamp_to(credit, most_credit);
    }
  }
  return left;
}

void StripSifter::finish(int stop) {
  for (const Range rows : live_) {
    for (Index number = 0; number < divide_up(rows.size(), batch_rows); ++number)
      finish_batch(piece_of(rows, batch_rows, number), stop);
  }
}

void StripSifter::finish_batch(Range batch, int stop) {
  const Checkpoints& checkpoints = products_.checkpoints;
  read(batch);
  Passers passers = screen(batch, stop);
  if (stop < checkpoints.count) {
    const Range rest{checkpoints.edge(stop), checkpoints.length};
    for (Index own = 0; own < batch.size(); ++own) {
      for_each_passer(passers, own, [&](Index offset) {
        sums(own, 0)[offset] += lone_sign_product(products_.rows.row(batch.begin + own),
                                                  products_.columns.row(task_.columns.begin + offset), rest);
        multiplied_ += rest.size();
      });
    }
    const Passers at_end = screen(batch, checkpoints.count);
    for (Index piece = 0; piece < most_pieces; ++piece)
      std::ranges::transform(passers[piece], at_end[piece], passers[piece].begin(), std::bit_and());
  }

  for (Index own = 0; own < batch.size(); ++own) {
    const int count = count_passers(passers, own);
    if (count == 0) continue;
    Index place = claim_places(list_.found, count);
    for_each_passer(passers, own, [&](Index offset) {
      const auto sum = [&](Index product) { return sums(own, product)[offset]; };
      list_.write(place++, {static_cast<std::int32_t>(batch.begin + own),
                            static_cast<std::int32_t>(task_.columns.begin + offset),
                            products_.by_cells ? sum(0) - sum(1) - sum(2) + sum(3) : sum(0)});
    });
  }
}

}  // namespace komet::detail
