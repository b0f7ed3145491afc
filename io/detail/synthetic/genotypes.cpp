#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include <fmt/format.h>

#include <komet/core/calls.hpp>
#include <komet/io/detail/synthetic/genotypes.hpp>
#include <komet/io/detail/synthetic/random.hpp>
#include <komet/io/detail/synthetic/vector_groups.hpp>

namespace komet::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "words are written as they lie in memory");

/// PLINK's 2-bit codes, 32 to a word: 11, 10 and 00 for 0, 1 and 2 copies of A1, and 01 for a missing call.
using Variant = std::vector<std::uint64_t>;

constexpr double share_drawn_again = 0.01;

double draw_frequency(const Workload& workload, Random& random) {
  if (workload.distribution == Distribution::common_variants) return random.uniform(0.05, 0.5);
  const auto samples = static_cast<double>(std::max<Index>(workload.samples, 2));
  return portable_exp(random.uniform(-portable_log(samples), portable_log(0.5)));
}

void draw_unrelated(double frequency, Random& random, Variant& variant) {
  for (std::uint64_t& word : variant) {
    const std::uint64_t alleles = random.bits_with_chance(frequency);
    const std::uint64_t either = (alleles | alleles >> 1) & call_bits;
    const std::uint64_t both = alleles & alleles >> 1 & call_bits;
    word = ~(either | both << 1);
  }
}

/// A new call is another sample's, which keeps the allele frequency.
void make_near_copy(Index samples, Random& random, Variant& variant) {
  const Variant original = variant;
  for (Index sample = 0; sample < samples; ++sample) {
    if (random.uniform() >= share_drawn_again) continue;
    set_call(variant.data(), sample, get_call(original.data(), static_cast<Index>(random.bits() % samples)));
  }
}

void hide_calls(double chance, Random& random, Variant& variant) {
  for (std::uint64_t& word : variant) {
    const std::uint64_t hidden = random.bits_with_chance(chance) & call_bits;
    word = (word | hidden) & ~(hidden << 1);
  }
}

}  // namespace

void write_bed(const Workload& workload, File& file) {
  file.write("\x6c\x1b\x01");
  const Index samples = workload.samples;
  write_groups(workload.vectors, file, [&](Range group, std::string& bytes) {
    Variant variant(divide_up(samples, calls_per_word));
    Variant shown;
    for (Index vector = group.begin; vector < group.end; ++vector) {
      Random random(workload.seed, vector);
      if (vector == group.begin + 1 || vector == group.begin + 2) {
        make_near_copy(samples, random, variant);
      } else {
        draw_unrelated(draw_frequency(workload, random), random, variant);
      }
      shown = variant;
      hide_calls(workload.missing, random, shown);
      // PLINK pads the last byte with zeros.
      shown.back() &= ~std::uint64_t{0} >> 2 * (round_up(samples, calls_per_word) - samples);
      bytes.append(reinterpret_cast<const char*>(shown.data()), divide_up(samples, 4));
    }
  });
}

void write_bim(const Workload& workload, File& file) {
  constexpr Index chromosomes = 22;
  write_groups(workload.vectors, file, [&](Range group, std::string& text) {
    for (Index vector = group.begin; vector < group.end; ++vector) {
      text += fmt::format("{}\tv{}\t0\t{}\tG\tA\n", 1 + chromosomes * vector / workload.vectors, vector,
                          1000 * (vector + 1));
    }
  });
}

void write_fam(const Workload& workload, File& file) {
  write_groups(workload.samples, file, [](Range group, std::string& text) {
    for (Index sample = group.begin; sample < group.end; ++sample) {
      text += fmt::format("s{0} s{0} 0 0 0 -9\n", sample);
    }
  });
}

}  // namespace komet::detail
