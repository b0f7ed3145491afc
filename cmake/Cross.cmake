# A toolchain file: builds for POWER9 or 64-bit Arm on another kind of machine, with Debian's cross compiler, and runs the
# results under QEMU. CMAKE_SYSROOT names a folder of Debian's unpacked packages for either, such as set-up makes.

set(CMAKE_SYSTEM_NAME Linux)
if(IS_DIRECTORY "${CMAKE_SYSROOT}/usr/lib/powerpc64le-linux-gnu")
  set(CMAKE_SYSTEM_PROCESSOR ppc64le)
  set(cross_triplet powerpc64le-linux-gnu)
  set(cross_cpu power9)
elseif(IS_DIRECTORY "${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu")
  set(CMAKE_SYSTEM_PROCESSOR aarch64)
  set(cross_triplet aarch64-linux-gnu)
  set(cross_cpu neoverse-n1)  # Graviton 2's, the oldest of them.
else()
  message(FATAL_ERROR "CMAKE_SYSROOT must name a folder of ppc64el or arm64 libraries. "
                      "`scripts/setup power9` and `scripts/setup arm64` each make and use one.")
endif()
if(NOT CMAKE_CXX_COMPILER)
  set(CMAKE_CXX_COMPILER ${cross_triplet}-g++)
endif()
# Highway looks for <sys/auxv.h> with this one, and without that header it cannot see what the processor has.
if(NOT CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER ${cross_triplet}-gcc)
endif()

# Nothing of the host's may be linked. Outside the sysroot, only a place that the user names is searched.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
foreach(library IN ITEMS Kokkos KokkosKernels hwy)
  list(APPEND CMAKE_FIND_ROOT_PATH ${${library}_ROOT} $ENV{${library}_ROOT})
endforeach()

set(ENV{PKG_CONFIG_PATH} "")
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${CMAKE_SYSROOT}")
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_SYSROOT}/usr/lib/${cross_triplet}/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig")

# The host's mpicxx would name the host's libraries, so pkg-config is asked instead. Its launcher serves as it is.
set(MPI_SKIP_COMPILER_WRAPPER ON)
set(MPI_EXECUTABLE_SUFFIX .mpich)

# UCX's other transports need system calls that QEMU does not pass on.
set(CMAKE_CROSSCOMPILING_EMULATOR env UCX_TLS=self,posix qemu-${CMAKE_SYSTEM_PROCESSOR} -cpu ${cross_cpu} -L "${CMAKE_SYSROOT}")
