#include <komet/metrics/detail/blocks/call_vectors.hpp>
#include <komet/metrics/detail/blocks/vector_memory.hpp>

namespace komet::detail {

CallVectors::CallVectors(const ExecutionSpace& space, const JobFacts& job, Range vectors, Index length)
    : first_(vectors.begin),
      length_(length),
      order_(space, vectors, job),
      calls_(allocate_vectors<CallWord>("komet::block::calls", vectors.size() * length)),
      kept_(std::make_unique<KeptForms>(matrix().as_const())) {}

Index CallVectors::bytes_per_vector(const JobFacts& job, Index length) {
  return length * Index{sizeof(CallWord)} + BlockOrder::bytes_per_vector +
         KeptForms::bytes_per_vector(length, job.step_words);
}

std::span<CallWord> CallVectors::stage(Range vectors, Uploader& uploader) {
  return uploader.stage(matrix().row(vectors.begin - first_), vectors.size() * length_);
}

void CallVectors::finish(Uploader& uploader) {
  uploader.send();
  uploader.hand_over();
  order_.arrange(matrix());
}

CallSlice CallVectors::slice(Range positions) const {
  return {order_.numbers() + positions.begin, matrix().row_slice(positions).as_const(), kept_.get()};
}

}  // namespace komet::detail
