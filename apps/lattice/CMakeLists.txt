add_executable(komet-lattice bench.cpp gauge_files.cpp main.cpp pion.cpp shared_options.cpp)
target_link_libraries(komet-lattice PRIVATE Komet::lattice komet_program fmt::fmt)
komet_set_options(komet-lattice)
