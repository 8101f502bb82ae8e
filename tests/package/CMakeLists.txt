# A project of its own, which the tests build against the installed kernels.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

find_package(Breakeven 0.1 REQUIRED COMPONENTS ${COMPONENTS})

add_executable(on-cpu cpu_example.cpp)
target_link_libraries(on-cpu PRIVATE Breakeven::kernels)

if(Breakeven_cuda_FOUND)
  add_executable(on-gpu gpu_example.cpp)
  target_link_libraries(on-gpu PRIVATE Breakeven::cuda_kernels)
endif()
