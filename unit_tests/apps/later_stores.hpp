#pragma once

// Stores of format versions 3 and 4, from `komet ld` and `komet ps --neighbors 1`. Every later version must
// read them: never remake them.

#include <array>
#include <string_view>

namespace komet::test {

struct KeptStore {
  std::string_view manifest;
  std::string_view labels;
  std::string_view chunks;
  std::string_view rows;
};

namespace later_versions {

using namespace std::string_view_literals;

inline constexpr std::array stores{
    KeptStore{
        R"json({
  "blocks": 1,
  "format": "komet store",
  "histogram": false,
  "input": {
    "fingerprint": "9d352728f31e54e3",
    "labels": "d824ba06",
    "samples": 6,
    "vectors": 4
  },
  "metric": "ld",
  "precision": "single",
  "settings": {
    "min-shared": "3",
    "threshold": "0.5"
  },
  "top": null,
  "units": 1,
  "version": 3,
  "way": 2
}
)json",
        "\x04\x00\x01\x02\x03\x04\x01\x61\x01\x62\x01\x63\x01\x64\x00\x00\x04\x01\x30\x01\x31\x01\x30\x01\x31\x01\x30\x01\x31\x01\x30\x01\x31"sv,
        "\x4b\x4d\x54\x31\x06\x00\x00\x00\xdf\x5c\x19\xab\x3e\xd7\xb7\xa9\xeb\x96\x0f\x1f\x00\x01\x52\x45\x43\x53\x16\x00\x00\x00\xa6\xa9\x9e\x89\xcb\xf2\x03\x4d\x03\x00\x01\x31\x4b\x4b\x4b\x3f\x00\x02\x30\x4b\x4b\x4b\x3f\x01\x01\x31\xd2\xb3\x15\x3f\x55\x4e\x49\x54\x05\x00\x00\x00\x41\x24\x1a\xd0\x85\x12\xd0\x74\x00\x03\x06\x00\x00"sv,
        "i\tj\tid_i\tid_j\tvalue\tr\tp\tn\n"
        "0\t1\ta\tb\t0.7941176\t-0.8911328\t0.017133\t6\n"
        "0\t2\ta\tc\t0.7941176\t0.8911328\t0.017133\t6\n"
        "1\t2\tb\tc\t0.5847751\t-0.7647059\t0.0765316\t6\n"},
    KeptStore{
        R"json({
  "blocks": 2,
  "format": "komet store",
  "histogram": false,
  "input": {
    "fingerprint": "81be1f3e6c9ecfb6",
    "labels": "8793a229",
    "samples": 6,
    "vectors": 4
  },
  "metric": "ps",
  "precision": "single",
  "settings": {
    "neighbors": "1"
  },
  "top": null,
  "units": 3,
  "version": 4,
  "way": 2
}
)json",
        "\x04\x00\x01\x02\x03\x04\x01\x61\x01\x62\x01\x63\x01\x64\x00\x00\x00"sv,
        "\x4b\x4d\x54\x31\x06\x00\x00\x00\x24\xd3\x85\x9b\x9f\xef\x94\xe9\x4b\x3b\x28\x5c\x00\x03\x52\x45\x43\x53\x08\x00\x00\x00\x24\x8d\xe2\x89\xa4\x77\xac\xdf\x01\x00\x01\x30\x8c\x2e\xba\x3e\x55\x4e\x49\x54\x05\x00\x00\x00\x4f\xfa\x5c\x7f\x76\x2b\x52\xf3\x00\x01\x01\x00\x00\x52\x45\x43\x53\x16\x00\x00\x00\xeb\xa9\xc8\x84\x44\xf4\x2d\xb6\x03\x00\x02\x30\x2f\xba\x68\x3f\x01\x01\x30\xcd\xcc\xcc\x3e\x00\x03\x30\xab\xaa\x2a\x3f\x55\x4e\x49\x54\x05\x00\x00\x00\x9f\xd9\xfe\xee\xef\x17\x34\xf4\x01\x03\x04\x00\x00\x55\x4e\x49\x54\x05\x00\x00\x00\x4a\xce\x20\xbd\x6e\x03\x0e\x11\x02\x00\x01\x00\x00"sv,
        "i\tj\tid_i\tid_j\tvalue\n"
        "0\t2\ta\tc\t0.90909094\n"
        "0\t3\ta\td\t0.6666667\n"
        "1\t2\tb\tc\t0.4\n"},
};

}  // namespace later_versions
}  // namespace komet::test
