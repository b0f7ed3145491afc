#pragma once

namespace komet::detail {

/// Lets HDF5 read what h5py, and so anndata, compresses as `lzf`. Only h5py comes with that filter.
void register_lzf_filter();

}  // namespace komet::detail
