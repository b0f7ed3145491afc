// Finds the linked alleles in a VCF that chance does not explain, in two sittings, and prints them.

#include <iostream>

#include <komet/run/run.hpp>

int main(int argc, char** argv) try {
  const komet::Runtime runtime;
  const komet::Dataset data = komet::open_dataset({.path = argc > 1 ? argv[1] : "cohort.vcf",
                                                   .metric = komet::Ccc(),
                                                   .reading = {.filters = {.geno = 0.1, .maf = 0.05}}});
  const komet::Search search{.fdr = {.target = 0.05}};
  komet::run(data, search, {.path = "links.komet", .phase = komet::Phase{1, 2}});  // The first half.
  komet::run(data, search, {.path = "links.komet", .resume = true});               // All that is left.

  const komet::Store store("links.komet");
  const komet::Labels labels = store.labels();
  for (const komet::Record& link : store.records())
    std::cout << labels.ids[link.i] << '\t' << labels.ids[link.j] << '\t' << link.value << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
