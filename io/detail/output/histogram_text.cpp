#include <fmt/format.h>

#include <komet/io/detail/output/histogram_text.hpp>

namespace komet::detail {

std::string histogram_text(const Histogram& histogram) {
  static_assert(Histogram::buckets_per_unit == 1000, "edges are written with three decimals");
  std::string text = "min";
  for (const std::string& column : histogram.columns) text += '\t' + column;
  text += '\n';
  for (Index bucket = 0; bucket < histogram.bucket_count(); ++bucket) {
    text += fmt::format("{}.{:03}", bucket / 1000, bucket % 1000);
    for (Index column = 0; column < std::ssize(histogram.columns); ++column) {
      text += fmt::format("\t{}", histogram.count(bucket, column));
    }
    text += '\n';
  }
  return text;
}

}  // namespace komet::detail
