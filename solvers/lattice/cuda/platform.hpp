#pragma once

// Chooses `Quad` and `run_natively`, all that the kernels need to differ. Safe to include on any backend.

#ifdef __CUDACC__
#include <komet/lattice/cuda/quad.hpp>
#else
#include <komet/lattice/host/native.hpp>
#include <komet/lattice/host/quad.hpp>
#endif
