cmake_minimum_required(VERSION 4.4)
project(Breakeven VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Finds the size from which offloading to the GPU pays")

option(BREAKEVEN_GUI "Build the window (needs Qt 6)" ON)
option(BREAKEVEN_CUDA "Build the CUDA module when the toolkit is found" ON)
option(BREAKEVEN_MPI "Build the MPI module when MPI and OpenMP are found" ON)
option(BREAKEVEN_MANAGED_MEMORY "Build the mode `unified`, which uses managed memory" ON)
option(BREAKEVEN_TESTS "Build the tests and benchmarks" ON)
option(BREAKEVEN_FUZZ "Build the fuzzer for the file readers (needs clang)" OFF)
option(BREAKEVEN_WERROR "Treat compiler warnings as errors" OFF)
option(BREAKEVEN_STATIC_LIBSTDCXX "Link libstdc++ statically, so that binaries start on older systems" ON)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  message(FATAL_ERROR "Breakeven needs GCC 13 or newer, and ${CMAKE_CXX_COMPILER} is version "
    "${CMAKE_CXX_COMPILER_VERSION}. Install a newer one (docs/building.md), remove the build "
    "directory, and set CXX.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/breakeven)

# Otherwise CMake pads the build's RPATH with empty entries, which name the current directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

if(BREAKEVEN_STATIC_LIBSTDCXX)
  # Hidden, so that Qt and the BLAS library keep using the system's libstdc++.
  add_link_options(-static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# Every target of the project links this: headers are named from the root, and warnings are strict.
add_library(breakeven_options INTERFACE)
target_include_directories(breakeven_options INTERFACE ${PROJECT_SOURCE_DIR})
set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wold-style-cast -Wnon-virtual-dtor
  -Wno-sign-conversion -Wno-missing-field-initializers
  $<$<BOOL:${BREAKEVEN_WERROR}>:-Werror>)
target_compile_options(breakeven_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
  $<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${BREAKEVEN_WERROR}>>:-Werror=all-warnings>)

add_subdirectory(core)
if(BREAKEVEN_CUDA)
  include(cmake/cuda.cmake)
  if(CMAKE_CUDA_COMPILER_LOADED)
    add_subdirectory(cuda)
  endif()
endif()
if(BREAKEVEN_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
  find_package(OpenMP COMPONENTS CXX)
  if(MPI_CXX_FOUND AND OpenMP_CXX_FOUND)
    add_subdirectory(core/mpi)
  endif()
endif()
if(BREAKEVEN_GUI)
  add_subdirectory(gui)
endif()
if(BREAKEVEN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/packaging.cmake)
