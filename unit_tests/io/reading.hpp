#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/io/input.hpp>

namespace komet::test {

using Strings = std::vector<std::string>;
using NoteCounts = std::map<std::string, Index>;

/// Reads `step` vectors at a time, last block first, since a source must allow any order.
template <class Element>
std::vector<Element> read_all(const BlockSource<Element>& source, Index step = 1000) {
  const Index length = vector_length<Element>(source.sample_count());
  std::vector<Element> elements(source.vector_count() * length);
  for (Index end = source.vector_count(); end > 0; end -= step) {
    const Range vectors{std::max<Index>(0, end - step), end};
    source.read(vectors, std::span(elements).subspan(vectors.begin * length, vectors.size() * length));
  }
  return elements;
}

/// Checks the start, the middle and the end of all vectors but the first, and every other vector, against
/// `read`.
template <class Element>
void expect_parts_agree(const BlockSource<Element>& source) {
  const std::vector<Element> whole = read_all(source);
  const Index length = vector_length<Element>(source.sample_count());
  const Range vectors{1, source.vector_count()};
  for (Index share = 0; share < 3; ++share) {
    const Range elements = detail::share_of({0, length}, 3, share);
    if (elements.size() == 0) continue;  // A rank that has no samples reads nothing.
    std::vector<Element> expected;
    for (Index vector = vectors.begin; vector < vectors.end; ++vector) {
      const auto first = whole.begin() + vector * length;
      expected.insert(expected.end(), first + elements.begin, first + elements.end);
    }
    std::vector<Element> part(expected.size());
    source.read_part(vectors, elements, part);
    EXPECT_TRUE(part == expected) << "elements from " << elements.begin;
  }

  std::vector<Index> numbers;
  std::vector<Element> expected;
  for (Index vector = source.vector_count() - 1; vector >= 0; vector -= 2) {
    numbers.push_back(vector);
    expected.insert(expected.end(), whole.begin() + vector * length, whole.begin() + (vector + 1) * length);
  }
  std::vector<Element> listed(expected.size());
  source.read_listed(numbers, listed);
  EXPECT_TRUE(listed == expected);
}

/// Each vector as text: 0 low, 1 middle, 2 high, `.` missing. Also checks the padding.
inline Strings calls_of(const CallSource& source, Index step = 1000) {
  const std::vector<CallWord> words = read_all(source, step);
  const Index length = vector_length<CallWord>(source.sample_count());
  Strings vectors(source.vector_count());
  for (Index vector = 0; vector < source.vector_count(); ++vector) {
    std::string& text = vectors[vector];
    for (Index sample = 0; sample < length * calls_per_word; ++sample) {
      text += "01.2"[static_cast<int>(get_call(&words[vector * length], sample))];
    }
    EXPECT_EQ(text.find_first_not_of('.', source.sample_count()), std::string::npos) << "in the padding";
    text.resize(source.sample_count());
  }
  return vectors;
}

inline NoteCounts counts_of(const std::vector<InputNote>& notes) {
  NoteCounts counts;
  for (const InputNote& note : notes) counts[note.key] = note.count;
  return counts;
}

/// Expects `action` to throw a `Failure` whose message is one line with each of `parts` in it.
template <class Failure = Error, class Action>
void expect_refusal(const Action& action, const Strings& parts) {
  try {
    action();
    ADD_FAILURE() << "not refused: " << testing::PrintToString(parts);
  } catch (const Failure& failure) {
    const std::string message = failure.what();
    EXPECT_EQ(message.find('\n'), std::string::npos) << message;
    for (const std::string& part : parts) EXPECT_THAT(message, testing::HasSubstr(part));
  }
}

}  // namespace komet::test
