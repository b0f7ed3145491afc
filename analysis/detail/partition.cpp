#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <komet/analysis/detail/partition.hpp>

namespace komet::detail {
namespace {

using Vector = std::vector<double>;

double dot(std::span<const double> one, std::span<const double> other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

/// About the direction in which the points spread most, by power iteration from their widest coordinate.
Vector widest_direction(const Points& points, const std::vector<Index>& samples) {
  const Index size = points.dimensions;
  Vector mean(size);
  for (const Index sample : samples) std::ranges::transform(mean, points[sample], mean.begin(), std::plus());
  for (double& sum : mean) sum /= static_cast<double>(samples.size());

  Points scatter{size, Vector(size * size)};
  for (const Index sample : samples) {
    for (Index row = 0; row < size; ++row) {
      for (Index column = 0; column < size; ++column) {
        scatter.coordinates[row * size + column] +=
            (points[sample][row] - mean[row]) * (points[sample][column] - mean[column]);
      }
    }
  }
  Index widest = 0;
  for (Index row = 1; row < size; ++row) widest = scatter[row][row] > scatter[widest][widest] ? row : widest;

  Vector direction(size);
  direction[widest] = 1;
  for (int step = 0; step < 16; ++step) {
    Vector next(size);
    for (Index row = 0; row < size; ++row) next[row] = dot(scatter[row], direction);
    const double length = std::sqrt(dot(next, next));
    if (length == 0) break;
    std::ranges::transform(next, direction.begin(), [&](double part) { return part / length; });
  }
  return direction;
}

/// Some samples in their order along their widest direction, and the best place to cut them.
struct Part {
  std::vector<Index> samples;
  Index cut = 0;
  double gain = 0;

  Part(const Points& points, std::vector<Index> members) : samples(std::move(members)) {
    const Vector direction = widest_direction(points, samples);
    std::vector<std::pair<double, Index>> line;
    line.reserve(samples.size());
    for (const Index sample : samples) line.emplace_back(dot(points[sample], direction), sample);
    std::ranges::sort(line);
    std::ranges::transform(line, samples.begin(), [](const auto& entry) { return entry.second; });

    double after = 0;
    for (const auto& entry : line) after += entry.first;
    double before = 0;
    for (Index place = 1; place < std::ssize(line); ++place) {
      before += line[place - 1].first;
      after -= line[place - 1].first;
      const auto left = static_cast<double>(place);
      const auto right = static_cast<double>(std::ssize(line) - place);
      const double gap = after / right - before / left;
      const double here = gap * gap * left * right / (left + right);
      if (here <= gain || line[place - 1].first == line[place].first) continue;
      gain = here;
      cut = place;
    }
  }
};

}  // namespace

std::vector<std::vector<Index>> partition(const Points& points, std::vector<Index> samples,
                                          Index most_parts) {
  std::vector<Part> parts{Part(points, std::move(samples))};
  while (std::ssize(parts) < most_parts) {
    Part& best = *std::ranges::max_element(parts, {}, &Part::gain);
    if (best.cut == 0) break;
    const auto cut = best.samples.begin() + best.cut;
    Part second(points, {cut, best.samples.end()});
    best = Part(points, {best.samples.begin(), cut});
    parts.push_back(std::move(second));
  }
  std::vector<std::vector<Index>> members;
  members.reserve(parts.size());
  for (Part& part : parts) members.push_back(std::move(part.samples));
  return members;
}

}  // namespace komet::detail
