# The kernels that other programs can call. They need nothing of the project but their headers.
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cu)
add_library(breakeven_cuda_kernels STATIC ${kernels})
target_include_directories(breakeven_cuda_kernels PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/kernels/include>)
target_link_libraries(breakeven_cuda_kernels PUBLIC breakeven_kernels CUDA::cudart
  PRIVATE $<BUILD_INTERFACE:breakeven_options>)

# Loaded at run time, so that the same programs also start where CUDA is absent.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
list(FILTER sources EXCLUDE REGEX "/cuda/kernels/[^/]*$")
if(NOT BREAKEVEN_MANAGED_MEMORY)
  list(FILTER sources EXCLUDE REGEX "/unified_memory_executor\\.cpp$")
endif()

add_library(breakeven-cuda MODULE ${sources})
target_link_libraries(breakeven-cuda PRIVATE breakeven_core breakeven_cuda_kernels
  CUDA::cudart CUDA::cublas CUDA::cusolver CUDA::cusparse)
target_compile_definitions(breakeven-cuda PRIVATE
  $<$<BOOL:${BREAKEVEN_MANAGED_MEMORY}>:BREAKEVEN_MANAGED_MEMORY>)
target_link_options(breakeven-cuda PRIVATE LINKER:--exclude-libs,ALL)
add_dependencies(breakeven breakeven-cuda)
set_target_properties(breakeven-cuda PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
