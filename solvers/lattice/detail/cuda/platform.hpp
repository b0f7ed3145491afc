#pragma once

// Chooses the quads, `run_natively` and `prefetch`, in which alone the kernels differ. Safe on any backend.

#ifdef __CUDACC__
#include <komet/lattice/detail/cuda/quad.hpp>
#else
#include <komet/lattice/detail/host/native.hpp>
#include <komet/lattice/detail/host/quad.hpp>
#endif
