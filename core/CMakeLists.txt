komet_add_library(core p_values.cpp detail/control_groups.cpp detail/neighborhoods.cpp)
komet_add_kokkos_sources(core
  machine.cpp
  detail/host_tasks.cpp
  detail/kokkos_scope.cpp
  detail/pages.cpp
  detail/resources.cpp  # It asks the OpenMP runtime, if Kokkos has one.
  detail/stage_clock.cpp
  detail/${KOMET_PLATFORM}/hardware.cpp
  detail/${KOMET_PLATFORM}/transfers.cpp)
target_link_libraries(komet_core PRIVATE fmt::fmt)
# A program must start Kokkos, and public headers include it. But most of Komet's own targets must stay away from nvcc.
target_link_libraries(komet_core INTERFACE $<LINK_ONLY:Kokkos::kokkos>
                                           "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:KOMET_OWN_TARGET>>>:Kokkos::kokkos>")

if(KOMET_PLATFORM STREQUAL "cuda")
  # Kokkos links the driver without calling it, and a program must load without one in order to say so.
  target_link_options(komet_core INTERFACE LINKER:--as-needed)
endif()
