# Loaded at run time, so that the programs also start where MPI is absent. It is the only user of
# OpenMP's threads.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(breakeven-mpi MODULE ${sources})
target_link_libraries(breakeven-mpi PRIVATE breakeven_core MPI::MPI_CXX OpenMP::OpenMP_CXX)
target_link_options(breakeven-mpi PRIVATE LINKER:--exclude-libs,ALL)
add_dependencies(breakeven breakeven-mpi)
set_target_properties(breakeven-mpi PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
