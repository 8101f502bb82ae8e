# The component `dev`: our own kernels for other programs, through find_package(Breakeven).
include(CMakePackageConfigHelpers)
set(package_folder lib/cmake/Breakeven)

# Each has a file of targets to itself, so that the CPU's can be used where CUDA is absent.
function(install_kernels name headers)
  set_target_properties(breakeven_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS breakeven_${name} EXPORT ${name} DESTINATION lib COMPONENT dev
    INCLUDES DESTINATION include)
  install(DIRECTORY ${headers} DESTINATION . COMPONENT dev)
  install(EXPORT ${name} NAMESPACE Breakeven:: FILE ${name}.cmake DESTINATION ${package_folder}
    COMPONENT dev)
endfunction()

install_kernels(kernels core/kernels/include)
if(TARGET breakeven_cuda_kernels)
  install_kernels(cuda_kernels cuda/kernels/include)
endif()

set(config ${PROJECT_BINARY_DIR}/share/BreakevenConfig)
configure_package_config_file(cmake/BreakevenConfig.cmake.in ${config}.cmake
  INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${config}Version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${config}.cmake ${config}Version.cmake DESTINATION ${package_folder} COMPONENT dev)

set(CPACK_DEBIAN_DEV_DESCRIPTION
  "The 3x3 SVD and the packed triangular solve as static libraries, with headers and a CMake package.")
