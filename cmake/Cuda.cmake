# Sends only the targets that use Kokkos through nvcc (see komet_use_kokkos); the host compiler builds the rest.

find_program(Kokkos_COMPILE_LAUNCHER kokkos_launch_compiler HINTS "${Kokkos_DIR}/../../../bin" REQUIRED)
find_program(Kokkos_NVCC_WRAPPER nvcc_wrapper HINTS "${Kokkos_DIR}/../../../bin" REQUIRED)

set(through_nvcc ${Kokkos_COMPILE_LAUNCHER} ${Kokkos_NVCC_WRAPPER} ${CMAKE_CXX_COMPILER})
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "(^|/)ccache$")
  # The host compiler cannot preprocess CUDA, so ccache must go by nvcc's list of headers.
  list(JOIN through_nvcc " " prefix)
  set(through_nvcc CCACHE_DEPEND=1 "CCACHE_PREFIX=${prefix}" ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()
cmake_path(GET CUDAToolkit_NVCC_EXECUTABLE PARENT_PATH nvcc_folder)
set(KOMET_NVCC_LAUNCHER env CUDA_ROOT=${nvcc_folder}/.. ${through_nvcc})

# Without relocatable device code the host compiler can link, but not with nvcc's options.
get_target_property(link_options Kokkos::kokkoscore INTERFACE_LINK_OPTIONS)
string(REGEX REPLACE ";?-arch=sm_[0-9a-z]+" "" link_options "${link_options}")
set_target_properties(Kokkos::kokkoscore PROPERTIES INTERFACE_LINK_OPTIONS "${link_options}")

# Hopper's wgmma needs the target sm_90a, whose code runs on the same cards as that of sm_90.
get_target_property(compile_options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
string(REGEX REPLACE "-arch=sm_90a?" "-gencode=arch=compute_90a$<COMMA>code=sm_90a" compile_options "${compile_options}")
set_target_properties(Kokkos::kokkoscore PROPERTIES INTERFACE_COMPILE_OPTIONS "${compile_options}")
