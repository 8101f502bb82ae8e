# Installs the kernels, and builds and runs the project in package/ against them.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/package)
add_test(NAME Package.Installs
  COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component dev --prefix ${folder}/prefix)
set_tests_properties(Package.Installs PROPERTIES FIXTURES_SETUP installed)

function(add_consumer_test name options)
  add_test(NAME Package.${name}
    COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/package ${folder}/${name}
      --build-generator ${CMAKE_GENERATOR}
      --build-options -DCMAKE_PREFIX_PATH=${folder}/prefix -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
        # A library that was built with a sanitizer needs it at link time.
        "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS_RELEASE}" ${options}
      --test-command on-cpu)
  set_tests_properties(Package.${name} PROPERTIES FIXTURES_REQUIRED installed FIXTURES_SETUP ${name})
endfunction()

add_consumer_test(ServesAProgramWithoutCuda -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON)
if(TARGET breakeven_cuda_kernels)
  add_consumer_test(LinksAProgramWithCuda "-DCOMPONENTS=cuda;-DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..")
  add_test(NAME Package.RunsBothKernelsOnTheGpu COMMAND ${folder}/LinksAProgramWithCuda/on-gpu)
  set_tests_properties(Package.RunsBothKernelsOnTheGpu PROPERTIES
    FIXTURES_REQUIRED LinksAProgramWithCuda SKIP_RETURN_CODE 77)
endif()
