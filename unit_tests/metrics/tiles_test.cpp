// The closed forms that size tiles, against counting.

#include <random>

#include <gtest/gtest.h>

#include <komet/metrics/detail/tiles/pair_list.hpp>
#include <komet/metrics/detail/tiles/pair_tiles.hpp>

namespace komet::detail {
namespace {

Range random_range(std::mt19937_64& random, Index end) {
  const auto begin = static_cast<Index>(random() % end);
  return {begin, begin + 1 + static_cast<Index>(random() % (end - begin))};
}

TEST(TileSides, AreWholeStripsWhereThereIsRoomForOne) {
  for (Index vectors = 1; vectors < 700; ++vectors) {
    for (const Index longest : {8, 63, 64, 100, 128, 250}) {
      const Index side = tile_side(vectors, longest);
      ASSERT_TRUE(side > 0 && side <= longest);
      ASSERT_TRUE(side == vectors || longest < 64 || side % 64 == 0) << vectors << " by " << longest;
    }
  }
}

TEST(TileFit, HoldsThePairsOfARectangleWhoseRowComesFirst) {
  std::mt19937_64 random(19);
  for (int round = 0; round < 500; ++round) {
    const Range rows = random_range(random, 150);
    const Range columns = random_range(random, 150);
    const Index lead = static_cast<Index>(random() % 300) - 150;
    TileFit counted;
    for (Index column = columns.begin; column < columns.end; ++column) {
      for (Index row = rows.begin; row < rows.end && row + lead < column; ++row)
        counted.add({{row, row + 1}, {column / 64 * 64, column + 1}, 1});
    }
    const TileFit fit = TileFit::of(rows, columns, lead);
    ASSERT_EQ(fit.pairs, counted.pairs);
    ASSERT_TRUE(fit.pairs == 0 || (fit.rows == counted.rows && fit.columns == counted.columns));
  }
}

TEST(PairOrder, CountsTheTriplesOfAnyTile) {
  std::mt19937_64 random(20);
  for (int round = 0; round < 500; ++round) {
    const PairOrder order{round % 2 == 0 ? 20 : 7, 20, round % 2 == 0};
    const Range places = random_range(random, order.size());
    const Range zs = random_range(random, order.ys);
    Index triples = 0;
    Index place = 0;
    for (Index y = 0; y < order.ys; ++y) {
      for (Index x = 0; x < order.xs_with(y); ++x, ++place) {
        ASSERT_EQ(order.y_at(place), y);
        if (places.begin <= place && place < places.end) triples += overlap_of(zs, {y + 1, order.ys}).size();
      }
    }
    ASSERT_EQ(order.triples(places, zs), triples);
  }
}

}  // namespace
}  // namespace komet::detail
