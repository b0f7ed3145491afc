#include <komet/core/error.hpp>
#include <komet/io/detail/read/hdf5_tables.hpp>

namespace komet::detail {

template <class Real>
Input<Real> read_hdf5(const std::filesystem::path& path, Format /*format*/, const InputOptions& /*options*/,
                      const CellRule& /*rule*/) {
  throw Error(path.native() +
              ": this build of Komet has no HDF5, so it cannot read .h5, .biom or .h5ad; configure it with "
              "-DKOMET_WITH_HDF5=ON, or write the table as .mtx");
}

template Input<float> read_hdf5(const std::filesystem::path&, Format, const InputOptions&, const CellRule&);
template Input<double> read_hdf5(const std::filesystem::path&, Format, const InputOptions&, const CellRule&);

}  // namespace komet::detail
