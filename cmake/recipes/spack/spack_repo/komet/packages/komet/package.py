from pathlib import Path

from spack.package import Executable, conflicts, depends_on, license, resource, variant, version, when
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Komet(CMakePackage, CudaPackage):  # type: ignore[misc]
    """Finds the similar pairs and triples among millions of vectors."""

    license("BSD-3-Clause")

    # There is nothing to download: `spack dev-build` or `spack develop` names a checkout.
    version("0.1.0")

    variant("openmp", default=True, description="Run on all cores, through OpenMP")
    variant("mpi", default=True, description="Run on several ranks")
    variant("hdf5", default=True, description="Read .h5, .biom and .h5ad")
    variant("htslib", default=True, description="Read VCF and BCF")
    variant("pgenlib", default=True, description="Read .pgen (LGPL-3.0)", when="target=x86_64:")
    variant("eigensolver", default=True, description="Build the eigensolver, komet eig and komet pca")
    variant("lattice", default=True, description="Build the Wilson-Dirac solver and komet-lattice")

    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("pkgconfig", type="build")

    depends_on("cli11@2.1:")
    depends_on("fmt@9:")
    depends_on("libcsv")
    depends_on("nlohmann-json@3.11:")
    depends_on("utf8proc+shared")
    depends_on("zlib-api")
    depends_on("hdf5@1.10.5:~mpi", when="+hdf5")
    depends_on("htslib", when="+htslib")
    depends_on("mpi", when="+mpi")

    # As in cmake/Provide.cmake.
    with when("+pgenlib"):
        depends_on("zstd")
        resource(
            name="pgenlib",
            url="https://github.com/chrchang/plink-ng/archive/refs/tags/v2.0.0-a.6.16.tar.gz",
            sha256="eb2a15ae9cd9106d233850912255bfec4e5d5c32a2fb24e34db265ccf9fb9f52",
            placement="plink-ng",
        )

    # Komet runs on Kokkos's default execution space, so Kokkos may have none that outranks the one asked for.
    depends_on("kokkos@5:+serial~threads~hpx~rocm~sycl")
    depends_on("kokkos+openmp", when="+openmp")
    depends_on("kokkos~openmp", when="~openmp")
    depends_on("kokkos-kernels@5:")

    # Any other threads of OpenBLAS would fight OpenMP for the cores.
    depends_on("lapack", when="+eigensolver")
    depends_on("openblas threads=openmp", when="+openmp ^[virtuals=blas] openblas")
    depends_on("openblas threads=openmp", when="+openmp ^[virtuals=lapack] openblas")

    with when("~cuda"):
        depends_on("blas")
        depends_on("highway@1.2:")
        depends_on("kokkos~cuda")
        depends_on("kokkos-kernels+blas")

    with when("+cuda"):
        depends_on("cuda@12.2:")
        depends_on("kokkos+cuda+cuda_constexpr+wrapper~cuda_relocatable_device_code")
        depends_on("kokkos-kernels+cuda+cublas")
        conflicts("cuda_arch=none", msg="Name the card, as in cuda_arch=80")
        for sm in CudaPackage.cuda_arch_values:
            card = f"cuda_arch={sm}"
            depends_on(f"kokkos {card}", when=card)
            depends_on(f"kokkos-kernels {card}", when=card)

    # The type is quoted because Spack also runs on Python older than 3.9.
    def cmake_args(self) -> "list[str]":
        if self.spec.satisfies("+cuda"):
            backend = "Cuda"
        elif self.spec.satisfies("+openmp"):
            backend = "OpenMP"
        else:
            backend = "Serial"
        arguments = [
            self.define("KOMET_BACKEND", backend),
            self.define("KOMET_FETCH", False),
            # With these named, CMake stops if one will not do, and does not build its own.
            self.define("Kokkos_ROOT", self.spec["kokkos"].prefix),
            self.define("KokkosKernels_ROOT", self.spec["kokkos-kernels"].prefix),
        ]
        for name in ("mpi", "hdf5", "htslib", "eigensolver", "lattice"):
            arguments.append(self.define_from_variant(f"KOMET_WITH_{name.upper()}", name))
        if self.spec.satisfies("+cuda"):
            arguments.append(self.define("CUDAToolkit_ROOT", self.spec["cuda"].prefix))
        else:
            arguments.append(self.define("hwy_ROOT", self.spec["highway"].prefix))
        arguments.append(self.define("KOMET_WITH_PGENLIB", self.spec.satisfies("+pgenlib")))
        if self.spec.satisfies("+pgenlib"):
            arguments.append(self.define("KOMET_PGENLIB_SOURCE", f"{self.stage.source_path}/plink-ng"))
        if self.spec.satisfies("+mpi"):
            arguments.append(self.define("MPI_CXX_COMPILER", self.spec["mpi"].mpicxx))
        return arguments

    def test_search(self) -> None:
        """Search a generated example for pairs."""
        komet = Executable(self.prefix.bin.komet)
        komet("generate", "example")
        komet("ccc", "example.bed", "--threshold", "0.7", "-o", "pairs.tsv")
        assert len(Path("pairs.tsv").read_text().splitlines()) > 1, "the search found no pairs"
