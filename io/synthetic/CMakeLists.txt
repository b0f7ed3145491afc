target_sources(komet_io PRIVATE comet_problem.cpp genotypes.cpp table.cpp vector_groups.cpp workloads.cpp)
