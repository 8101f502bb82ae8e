find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)
find_library(LIBCSV csv REQUIRED)

add_subdirectory(kernels)

add_library(breakeven_core STATIC)
# Unity builds compile each directory as one piece.
set_target_properties(breakeven_core PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(directory util model host workloads analysis planning measure report io cluster)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  target_sources(breakeven_core PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${directory})
endforeach()
target_link_libraries(breakeven_core
  PUBLIC breakeven_options breakeven_kernels Threads::Threads
  PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json PkgConfig::hwloc ${LIBCSV} ${CMAKE_DL_LIBS})
target_compile_definitions(breakeven_core PRIVATE BREAKEVEN_VERSION="${PROJECT_VERSION}")
# Only OpenMP's vector hints: its threads would compete with those of the BLAS library.
target_compile_options(breakeven_core PRIVATE -fopenmp-simd)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(breakeven ${sources})
target_link_libraries(breakeven PRIVATE breakeven_core CLI11::CLI11 nlohmann_json::nlohmann_json)
# Flags and tables need no speed, and their libraries take long to optimise.
target_compile_options(breakeven PRIVATE -Og)
set_target_properties(breakeven PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
