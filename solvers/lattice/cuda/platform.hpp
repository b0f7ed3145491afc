#pragma once

// Chooses `Quad`, `run_natively` and `prefetch`, in which alone the kernels differ. Safe on any backend.

#ifdef __CUDACC__
#include <komet/lattice/cuda/quad.hpp>
#else
#include <komet/lattice/host/native.hpp>
#include <komet/lattice/host/quad.hpp>
#endif
