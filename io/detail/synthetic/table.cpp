#include <bit>
#include <limits>
#include <vector>

#include <komet/io/detail/synthetic/random.hpp>
#include <komet/io/detail/synthetic/table.hpp>
#include <komet/io/detail/synthetic/vector_groups.hpp>
#include <komet/io/detail/write/npy_header.hpp>

namespace komet::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "floats are written as they lie in memory");

constexpr double share_raised = 0.05;

/// Poisson counts whose mean is 20 `level` times a Gamma(0.05, 4) variate. That mixture is a negative
/// binomial, which is drawn here by walking up its probabilities.
void draw_counts(double level, Random& random, std::vector<float>& row) {
  constexpr double shape = 0.05;
  constexpr double negligible = 1e-18;
  const double scale = 20 * level * 4;
  const double decay = scale / (1 + scale);
  const double chance_of_zero = portable_exp(-shape * portable_log(1 + scale));
  for (float& cell : row) {
    double count = 0;
    double rest = random.uniform();
    for (double chance = chance_of_zero; rest >= chance && chance > negligible; ++count) {
      rest -= chance;
      chance *= decay * (count + shape) / (count + 1);
    }
    cell = static_cast<float>(count);
  }
}

void draw_unrelated(Distribution distribution, Random& random, std::vector<float>& row) {
  const double level = random.lognormal(0.3);
  if (distribution == Distribution::sparse_counts) {
    draw_counts(level, random, row);
  } else {
    for (float& cell : row) cell = static_cast<float>(level * random.lognormal(1));
  }
}

void hide_cells(double chance, Random& random, std::vector<float>& row) {
  for (float& cell : row) {
    if (random.uniform() < chance) cell = std::numeric_limits<float>::quiet_NaN();
  }
}

}  // namespace

void write_npy(const Workload& workload, File& file) {
  file.write(npy_header("f4", workload.vectors, workload.samples));
  write_groups(workload.vectors, file, [&](Range group, std::string& bytes) {
    std::vector<float> row(workload.samples);
    std::vector<float> shown;
    for (Index vector = group.begin; vector < group.end; ++vector) {
      Random random(workload.seed, vector);
      if (vector == group.begin + 1) {
        for (float& cell : row) cell += random.uniform() < share_raised ? 1.0F : 0.0F;
      } else {
        draw_unrelated(workload.distribution, random, row);
      }
      shown = row;
      if (workload.missing > 0) hide_cells(workload.missing, random, shown);
      bytes.append(reinterpret_cast<const char*>(shown.data()), shown.size() * sizeof(float));
    }
  });
}

}  // namespace komet::detail
