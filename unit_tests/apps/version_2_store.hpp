#pragma once

// A store of format version 2, from `komet ccc --fdr 0.05`. Every later version must read it: never remake
// it.

#include <array>
#include <string_view>
#include <utility>

namespace komet::test::version_2 {

using namespace std::string_view_literals;

inline constexpr std::string_view manifest = R"json({
  "blocks": 1,
  "format": "komet store",
  "histogram": false,
  "input": {
    "fingerprint": "40c1c6f8c4af0325",
    "labels": "405051ff",
    "samples": 48,
    "vectors": 3
  },
  "metric": "ccc",
  "precision": "single",
  "settings": {
    "fdr": "0.05",
    "groups": "none",
    "min-shared": "24",
    "multiplier": "4.5",
    "param": "0.6666666666666666",
    "permutations": "10",
    "seed": "1"
  },
  "top": null,
  "units": 1,
  "version": 2,
  "way": 2
}
)json";

inline constexpr std::string_view labels =
    "\x03\x00\x01\x02\x03\x01\x61\x01\x62\x01\x63\x00\x00\x03\x01\x30\x01\x31\x01\x30\x01\x31\x01\x30\x01\x31"sv;

inline constexpr std::string_view chunks =
    "\x4b\x4d\x54\x31\x06\x00\x00\x00\x2b\x48\x81\x08\x22\xaf\xdb\x4d\x8b\x17\x67\xbf\x00\x01\x52\x45\x43\x53\x61\x00\x00\x00\x44\x0b\xe6\x8a\xbb\xc8\xf3\x33\x06\x00\x02\x82\x03\x72\xec\x2f\x3f\x80\xbf\xae\x40\xb9\xdf\xa4\x3c\x00\x02\x81\x03\x72\xec\x2f\x3f\x80\xbf\xae\x40\xb9\xdf\xa4\x3c\x00\x01\x80\x03\xab\x56\x4f\x3f\x16\x9e\x56\x41\x2f\x34\xb5\x3b\x00\x01\x83\x03\xc7\x55\x50\x3f\x16\x9e\x56\x41\x2f\x34\xb5\x3b\x01\x01\x82\x03\xab\xd2\x22\x3f\xa2\x77\x6e\x40\xeb\xd0\xa9\x3c\x01\x01\x81\x03\xc7\x01\x2c\x3f\xa2\x77\x6e\x40\xeb\xd0\xa9\x3c\x55\x4e\x49\x54\x05\x00\x00\x00\x98\x16\x0f\xe1\x46\x33\x08\x6e\x00\x06\x03\x00\x00"sv;

inline constexpr std::array files{std::pair{"run.komet/manifest.json", manifest},
                                  std::pair{"run.komet/labels.bin", labels},
                                  std::pair{"run.komet/1.chunks", chunks}};

inline constexpr std::string_view rows =
    "i\tj\tid_i\tid_j\tallele_i\tallele_j\tvalue\tn\tscore\tq\n0\t1\ta\tb\t0\t0\t0.8099162\t48\t13.413595\t0."
    "0055299024\n0\t1\ta\tb\t1\t1\t0.81380886\t48\t13.413595\t0.0055299024\n0\t2\ta\tc\t0\t1\t0."
    "6872016\t48\t5.4608765\t0.02012621\n0\t2\ta\tc\t1\t0\t0.6872016\t48\t5.4608765\t0."
    "02012621\n1\t2\tb\tc\t0\t1\t0.63602704\t48\t3.7260518\t0.020729503\n1\t2\tb\tc\t1\t0\t0.6719021\t48\t3."
    "7260518\t0.020729503\n";

}  // namespace komet::test::version_2
