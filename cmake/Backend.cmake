# Sets default_backend to the default execution space of the Kokkos that was found, and refuses one that will not do.

# Any other device outranks the host's, and Komet would then give its memory to host kernels.
set(other_devices ${Kokkos_DEVICES})
list(REMOVE_ITEM other_devices CUDA OPENMP THREADS PTHREAD HPX SERIAL)
if(other_devices)
  list(JOIN other_devices ", " other_devices)
  message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} runs on ${other_devices}, for which Komet has no kernels. Point "
                      "Kokkos_ROOT at a Kokkos for OpenMP, Serial or CUDA, or KOMET_KOKKOS_SOURCE at its source.")
endif()

# It is the first of these that Kokkos was built with.
foreach(backend IN ITEMS Cuda OpenMP Threads HPX Serial)
  string(TOUPPER ${backend} device)
  if(device IN_LIST Kokkos_DEVICES)
    if(KOMET_BACKEND AND NOT KOMET_BACKEND STREQUAL backend)
      message(FATAL_ERROR "This build is for the ${KOMET_BACKEND} backend, but the Kokkos in ${Kokkos_DIR} runs on "
                          "${backend}. Use the preset for ${backend}, or point Kokkos_ROOT at another Kokkos.")
    endif()
    set(default_backend ${backend})
    break()
  endif()
endforeach()
