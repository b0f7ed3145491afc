# PLINK 2 has no CMake build. This makes a shared library of the part of pgenlib that reads, from the unchanged source
# in the folder SOURCE: the one that has COPYING.LESSER.

cmake_minimum_required(VERSION 3.25)
project(pgenlib LANGUAGES CXX)

set(names plink2_base plink2_bits pgenlib_misc pgenlib_read)
list(TRANSFORM names REPLACE ".+" "${SOURCE}/include/\\0.cc" OUTPUT_VARIABLE sources)
list(TRANSFORM names REPLACE ".+" "${SOURCE}/include/\\0.h" OUTPUT_VARIABLE headers)

add_library(pgenlib SHARED ${sources})
target_compile_definitions(pgenlib PRIVATE IGNORE_BUNDLED_SIMDE)
target_compile_options(pgenlib PRIVATE -O2 -fno-semantic-interposition)
target_link_options(pgenlib PRIVATE LINKER:--no-undefined)

install(TARGETS pgenlib)
install(FILES ${headers} TYPE INCLUDE)
install(FILES ${SOURCE}/COPYING ${SOURCE}/COPYING.LESSER DESTINATION licenses/pgenlib)
