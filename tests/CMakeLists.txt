find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# A program or library from all sources of some directorys.
function(add_test_sources target)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
endfunction()

function(add_test_program target directory)
  add_executable(${target})
  add_test_sources(${target} ${directory})
  target_link_libraries(${target} PRIVATE breakeven_test_support GTest::gmock GTest::gtest_main ${ARGN})
  target_compile_options(${target} PRIVATE -O0)
  add_dependencies(${target} breakeven)
  # Libraries of the project itself, such as the mock CUDA runtime, are not on the link path.
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH OFF)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

add_library(breakeven_test_support STATIC)
add_test_sources(breakeven_test_support support)
target_link_libraries(breakeven_test_support PUBLIC breakeven_core)
target_compile_definitions(breakeven_test_support PUBLIC
  BREAKEVEN_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

add_library(breakeven_bench_results STATIC bench/results/results_table.cpp)
target_link_libraries(breakeven_bench_results PUBLIC breakeven_test_support)

add_executable(breakeven-bench)
add_test_sources(breakeven-bench bench)
target_link_libraries(breakeven-bench PRIVATE breakeven_bench_results)

add_library(partial-blas MODULE partial_blas.cpp)
target_link_libraries(partial-blas PRIVATE breakeven_options)
set_target_properties(partial-blas PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test_program(breakeven-core-tests core rapidcheck Eigen3::Eigen nlohmann_json::nlohmann_json)
target_compile_definitions(breakeven-core-tests PRIVATE
  BREAKEVEN_PARTIAL_BLAS="$<TARGET_FILE:partial-blas>"
  BREAKEVEN_STATIC_LIBSTDCXX=$<BOOL:${BREAKEVEN_STATIC_LIBSTDCXX}>
  BREAKEVEN_RECORDING="${PROJECT_SOURCE_DIR}/resources/runs/reference.jsonl")
add_dependencies(breakeven-core-tests partial-blas)

include(package.cmake)

if(BREAKEVEN_FUZZ)
  add_executable(breakeven-fuzz fuzz_readers.cpp)
  target_link_libraries(breakeven-fuzz PRIVATE breakeven_core)
  target_link_options(breakeven-fuzz PRIVATE -fsanitize=fuzzer)
endif()

if(TARGET breakeven-cuda)
  add_test_sources(breakeven-bench bench/gpu)
  target_sources(breakeven-bench PRIVATE bench/gpu/svd3_copy_kernel.cu)
  target_link_libraries(breakeven-bench PRIVATE breakeven_cuda_kernels CUDA::cublas CUDA::cusolver)
  target_compile_definitions(breakeven-bench PRIVATE BREAKEVEN_HAS_CUDA)

  add_test_program(breakeven-gpu-tests cuda/hardware breakeven_cuda_kernels CUDA::cublas)

  # Takes the place of CUDA and cuBLAS, because the loader finds its symbols first.
  add_library(fake-cuda SHARED)
  add_test_sources(fake-cuda cuda/fake_cuda)
  target_link_libraries(fake-cuda PUBLIC breakeven_options CUDA::toolkit)
  # Under this name it is also found when the module asks for NVML.
  set_target_properties(fake-cuda PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test_program(breakeven-cuda-tests cuda fake-cuda)
  target_compile_definitions(breakeven-cuda-tests PRIVATE
    BREAKEVEN_FAKE_CUDA="$<TARGET_FILE:fake-cuda>"
    $<$<BOOL:${BREAKEVEN_MANAGED_MEMORY}>:BREAKEVEN_MANAGED_MEMORY>)
endif()

if(TARGET breakeven-mpi)
  add_subdirectory(mpi)
endif()

if(TARGET breakeven-gui)
  add_subdirectory(gui)
endif()
