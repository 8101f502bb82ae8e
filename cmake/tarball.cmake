# Packs the command and the CUDA module with every library that they need, except CUDA's and those
# that any Linux has. Run by the target `tarball`.
set(packages ${BUILD}/packages)
set(root ${packages}/${NAME})
file(REMOVE_RECURSE ${root})
foreach(component command cuda)
  execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --prefix ${root} --component ${component} --strip
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endforeach()

file(GLOB openblas /usr/lib/*-linux-gnu/libopenblas.so.0 /usr/lib64/libopenblas.so.0)
list(GET openblas 0 openblas)
file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries
  EXECUTABLES ${root}/bin/breakeven LIBRARIES ${openblas}
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

file(MAKE_DIRECTORY ${root}/lib/breakeven)
foreach(library IN LISTS libraries openblas)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} real)
  file(COPY_FILE ${real} ${root}/lib/breakeven/${name})
  # Each library travels with its licence.
  cmake_path(GET real FILENAME real_name)
  execute_process(COMMAND dpkg-query --search */${real_name} OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" owner ${owner})
  file(COPY_FILE /usr/share/doc/${owner}/copyright ${root}/share/doc/breakeven/LICENSE.${owner})
endforeach()

execute_process(COMMAND ${CMAKE_COMMAND} -E tar czf ${NAME}.tar.gz ${NAME}
  WORKING_DIRECTORY ${packages} COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${root})
message(STATUS "Wrote ${packages}/${NAME}.tar.gz")
