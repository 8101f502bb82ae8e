# Enables the CUDA language if there is a toolkit and a host compiler that its nvcc accepts.
find_package(CUDAToolkit 12)
if(NOT CUDAToolkit_FOUND)
  return()
endif()

# Each nvcc rejects GCC releases newer than itself: that of CUDA 13.0 accepts up to GCC 15.
function(validate_host_compiler result compiler)
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${compiler} -std=c++20 -E -x cu /dev/null
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

if(NOT CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
  find_program(BREAKEVEN_NVCC_HOST_COMPILER
    NAMES ${CMAKE_CXX_COMPILER} g++ g++-15 g++-14 g++-13 g++-12 g++-11 clang++
    VALIDATOR validate_host_compiler)
  if(NOT BREAKEVEN_NVCC_HOST_COMPILER)
    message(WARNING "Building without the CUDA plugin: nvcc ${CUDAToolkit_VERSION} accepts none of "
      "the installed C++ compilers. Install an older GCC beside the default one, for example with "
      "`sudo apt install g++-12`, or set CUDAHOSTCXX to one, and configure again.")
    return()
  endif()
  set(CMAKE_CUDA_HOST_COMPILER ${BREAKEVEN_NVCC_HOST_COMPILER})
endif()

# Machine code for Turing to Blackwell, because a driver older than the toolkit cannot compile PTX.
# Code for compute capability X.0 runs on every X.y. Hopper's PTX serves later GPUs.
set(architectures 75-real 80-real 90)
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
  list(APPEND architectures 100-real 120-real)
endif()
set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "The GPU architectures to compile for")
set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
enable_language(CUDA)

# The host compiler's library directories would put its older libstdc++ first on the link line.
set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES ${CUDAToolkit_LIBRARY_DIR})
