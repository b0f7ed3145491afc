# The compilers and the oldest C library of recipe.yaml. rattler-build reads this file unasked.
# GCC 12 builds both the pinned Kokkos and Debian's 3.4, which lacks includes that later releases of GCC need.
c_compiler_version: ["12"]
cxx_compiler_version: ["12"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
