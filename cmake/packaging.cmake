# The components: the command, which needs no Qt; the CUDA and MPI modules; the window; the kernels.
include(GNUInstallDirs)

set(generated ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/breakeven.1 ${generated}/breakeven
  COMMAND breakeven manual > ${generated}/breakeven.1
  COMMAND breakeven completion > ${generated}/breakeven
  DEPENDS breakeven)
add_custom_target(shell-support ALL DEPENDS ${generated}/breakeven.1 ${generated}/breakeven)

# The programs look for the module in ../lib/breakeven, whatever the distribution calls its libdir.
install(TARGETS breakeven DESTINATION bin COMPONENT command)
install(FILES ${generated}/breakeven.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT command)
install(FILES ${generated}/breakeven DESTINATION share/bash-completion/completions COMPONENT command)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/breakeven COMPONENT command)
install(DIRECTORY docs DESTINATION share/doc/breakeven COMPONENT command)
install(DIRECTORY resources/runs/ DESTINATION share/breakeven COMPONENT command)

# The tarball's own libraries. Unlike RUNPATH, RPATH also serves the libraries that they need.
set_target_properties(breakeven PROPERTIES INSTALL_RPATH $ORIGIN/../lib/breakeven)
target_link_options(breakeven PRIVATE LINKER:--disable-new-dtags)

if(TARGET breakeven-cuda)
  set_target_properties(breakeven-cuda PROPERTIES INSTALL_RPATH /usr/local/cuda/lib64)
  install(TARGETS breakeven-cuda DESTINATION lib/breakeven COMPONENT cuda)
endif()

if(TARGET breakeven-mpi)
  install(TARGETS breakeven-mpi DESTINATION lib/breakeven COMPONENT mpi)
  install(FILES resources/survey.slurm DESTINATION share/breakeven COMPONENT mpi)
endif()

if(TARGET breakeven-gui)
  install(TARGETS breakeven-gui DESTINATION bin COMPONENT gui)
  install(DIRECTORY resources/lessons DESTINATION share/breakeven COMPONENT gui)
  install(FILES resources/desktop/breakeven.desktop DESTINATION share/applications COMPONENT gui)
  install(FILES resources/icons/breakeven.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT gui)
  install(FILES resources/fonts/LICENSE DESTINATION share/doc/breakeven-gui RENAME LICENSE.font COMPONENT gui)
endif()

include(cmake/kernels.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME breakeven)
set(CPACK_PACKAGE_CONTACT "The Breakeven authors")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME breakeven)
set(CPACK_DEBIAN_COMMAND_DESCRIPTION "The command, which needs neither Qt nor CUDA.")
set(CPACK_DEBIAN_COMMAND_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_COMMAND_PACKAGE_DEPENDS libopenblas0)
set(CPACK_DEBIAN_COMMAND_PACKAGE_SUGGESTS "breakeven-cuda, breakeven-mpi, breakeven-gui")
# CUDA's libraries come under many package names, or none, so they are not a dependency.
set(CPACK_DEBIAN_CUDA_DESCRIPTION
  "The GPU module. It needs the NVIDIA driver, and the runtime, cuBLAS, cuSOLVER and cuSPARSE of CUDA ${CUDAToolkit_VERSION_MAJOR}.")
set(CPACK_DEBIAN_CUDA_PACKAGE_DEPENDS "breakeven (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_DESCRIPTION "The module for breakeven comm and breakeven survey.")
set(CPACK_DEBIAN_MPI_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "breakeven (= ${PROJECT_VERSION}), openmpi-bin")
set(CPACK_DEBIAN_GUI_DESCRIPTION "The window. Through QtCharts this binary is under the GPL, version 3.")
set(CPACK_DEBIAN_GUI_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_GUI_PACKAGE_DEPENDS "breakeven (= ${PROJECT_VERSION}), qt6-qpa-plugins")
include(CPack)

add_custom_target(tarball
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
    -DNAME=breakeven-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}
    -P ${CMAKE_CURRENT_LIST_DIR}/tarball.cmake
  DEPENDS breakeven shell-support)
