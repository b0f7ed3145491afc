# Finds MPI's C interface, for C++. Where Debian has both MPICH and Open MPI, and the user names neither, MPICH it is.

set(MPI_CXX_SKIP_MPICXX ON)
find_program(first_mpi_wrapper mpicxx NO_CACHE)
if(first_mpi_wrapper STREQUAL "/usr/bin/mpicxx" AND EXISTS /usr/bin/mpicxx.mpich
   AND NOT MPI_CXX_COMPILER AND NOT MPI_HOME AND NOT DEFINED ENV{MPI_HOME} AND NOT DEFINED MPI_EXECUTABLE_SUFFIX)
  set(MPI_EXECUTABLE_SUFFIX .mpich)
endif()
find_package(MPI QUIET COMPONENTS CXX)
