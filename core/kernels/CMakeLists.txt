# The CPU kernels that other programs can call. They need nothing of the project but their headers.
find_path(HIGHWAY_HEADERS hwy/highway.h REQUIRED)

add_library(breakeven_kernels STATIC svd3.cpp)
target_include_directories(breakeven_kernels PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(breakeven_kernels SYSTEM PRIVATE ${HIGHWAY_HEADERS})
target_link_libraries(breakeven_kernels PRIVATE $<BUILD_INTERFACE:breakeven_options>)
target_compile_features(breakeven_kernels INTERFACE cxx_std_17)
# The algorithm is written with * and +, and counts on their being fused.
target_compile_options(breakeven_kernels PRIVATE -ffp-contract=fast)
# Vectors are passed by value only to functions that are inlined, so GCC's note on the ABI is idle.
target_compile_options(breakeven_kernels PRIVATE -Wno-psabi)
