add_library(faulty-mpi MODULE fakes/fault_injecting_mpi.cpp)
target_link_libraries(faulty-mpi PRIVATE breakeven_options MPI::MPI_CXX)
add_library(host-gpu MODULE fakes/fake_gpu_buffers.cpp)
target_link_libraries(host-gpu PRIVATE breakeven_options)
set_target_properties(faulty-mpi host-gpu PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test_program(breakeven-mpi-tests . nlohmann_json::nlohmann_json)
target_compile_definitions(breakeven-mpi-tests PRIVATE
  BREAKEVEN_FAULTY_MPI="$<TARGET_FILE:faulty-mpi>"
  BREAKEVEN_HOST_GPU="$<TARGET_FILE:host-gpu>"
  BREAKEVEN_PARTIAL_BLAS="$<TARGET_FILE:partial-blas>")
add_dependencies(breakeven-mpi-tests faulty-mpi host-gpu partial-blas)

add_executable(breakeven-bare-comm ../bench/mpi/reference_mpi.cpp)
target_link_libraries(breakeven-bare-comm PRIVATE breakeven_core MPI::MPI_CXX OpenMP::OpenMP_CXX)
add_dependencies(breakeven-bench breakeven-bare-comm)
