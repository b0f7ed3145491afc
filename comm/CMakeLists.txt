find_package(Threads REQUIRED)

komet_add_library(comm
  communicator.cpp
  launch.cpp
  runtime.cpp
  detail/alarm.cpp
  detail/exchange.cpp
  detail/grid_choice.cpp
  detail/launcher.cpp
  detail/lone/network.cpp
  detail/ranks.cpp
  detail/record_relay.cpp
  detail/schedule.cpp
  detail/summaries.cpp
  detail/unit_queue.cpp)
target_link_libraries(komet_comm PUBLIC Komet::core PRIVATE Threads::Threads)

if(KOMET_WITH_MPI)
  target_sources(komet_comm PRIVATE detail/mpi/launch.cpp detail/mpi/network.cpp)
  target_link_libraries(komet_comm PRIVATE MPI::MPI_CXX ${CMAKE_DL_LIBS})

  # For <komet/comm/mpi.hpp>, the one header that includes MPI's.
  add_library(komet_mpi INTERFACE)
  add_library(Komet::mpi ALIAS komet_mpi)
  target_link_libraries(komet_mpi INTERFACE Komet::comm MPI::MPI_CXX)
else()
  target_sources(komet_comm PRIVATE detail/lone/launch.cpp)
endif()
