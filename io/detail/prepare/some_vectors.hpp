#pragma once

// Sources that pass on whole vectors of another.

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <komet/core/block_source.hpp>

namespace komet::detail {

/// Consecutive vectors of a source, numbered from 0.
template <VectorElement Element>
class Slice final : public BlockSource<Element> {
 public:
  Slice(std::unique_ptr<BlockSource<Element>> whole, Range kept) : whole_(std::move(whole)), kept_(kept) {}

  [[nodiscard]] Index vector_count() const override { return kept_.size(); }
  [[nodiscard]] Index sample_count() const override { return whole_->sample_count(); }

  void read(Range vectors, std::span<Element> block) const override {
    whole_->read(in_whole(vectors), block);
  }

  void read_part(Range vectors, Range elements, std::span<Element> block) const override {
    whole_->read_part(in_whole(vectors), elements, block);
  }

 private:
  [[nodiscard]] Range in_whole(Range vectors) const {
    return {kept_.begin + vectors.begin, kept_.begin + vectors.end};
  }

  std::unique_ptr<BlockSource<Element>> whole_;
  Range kept_;
};

/// The vectors with these numbers. It owns neither argument.
template <VectorElement Element>
class PickedVectors final : public BlockSource<Element> {
 public:
  PickedVectors(const BlockSource<Element>& all, std::span<const Index> picks) : all_(all), picks_(picks) {}

  [[nodiscard]] Index vector_count() const override { return std::ssize(picks_); }
  [[nodiscard]] Index sample_count() const override { return all_.sample_count(); }

  void read(Range vectors, std::span<Element> block) const override {
    all_.read_listed(picks_.subspan(vectors.begin, vectors.size()), block);
  }

  [[nodiscard]] CallTraits traits() const override {
    CallTraits traits = all_.traits();
    if (const std::vector<bool> all = std::exchange(traits.often_absent, {}); !all.empty()) {
      for (const Index pick : picks_) traits.often_absent.push_back(all[pick]);
    }
    return traits;
  }

 private:
  const BlockSource<Element>& all_;
  std::span<const Index> picks_;
};

}  // namespace komet::detail
