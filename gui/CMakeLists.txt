find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg)
find_package(Threads REQUIRED)

# A layer is the sources in some directories, the libraries that they may use, and their resources.
function(breakeven_gui_layer name)
  cmake_parse_arguments(layer "" "" "DIRECTORIES;LINKS;CARRIES" ${ARGN})
  list(TRANSFORM layer_DIRECTORIES APPEND "/*.[ch]pp")
  file(GLOB sources CONFIGURE_DEPENDS ${layer_DIRECTORIES})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} ${layer_LINKS})
  set_target_properties(${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  if(layer_CARRIES)
    set(base ${PROJECT_SOURCE_DIR}/resources)
    list(TRANSFORM layer_CARRIES PREPEND ${base}/)
    file(GLOB carried CONFIGURE_DEPENDS ${layer_CARRIES})
    qt_add_resources(${name} ${name} PREFIX / BASE ${base} FILES ${carried})
  endif()
endfunction()

breakeven_gui_layer(breakeven_plot DIRECTORIES plot views LINKS PUBLIC breakeven_core)

# The preset `lint` turns it off, since it builds nothing.
if(NOT DEFINED CMAKE_AUTOMOC)
  set(CMAKE_AUTOMOC ON)
endif()
breakeven_gui_layer(breakeven_charts DIRECTORIES charts exports
  LINKS PUBLIC breakeven_plot Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg
  CARRIES fonts/*.otf)
breakeven_gui_layer(breakeven_runs DIRECTORIES runs lessons
  LINKS PUBLIC breakeven_plot Qt6::Core Threads::Threads
  CARRIES lessons/*.json presets.json runs/*.jsonl)
breakeven_gui_layer(breakeven_panels DIRECTORIES widgets dialogs panels LINKS PUBLIC breakeven_charts breakeven_runs)
breakeven_gui_layer(breakeven_window DIRECTORIES window LINKS PUBLIC breakeven_panels
  CARRIES icons/*.png style.qss)
set(CMAKE_AUTOMOC OFF)

add_executable(breakeven-gui main.cpp)
target_link_libraries(breakeven-gui PRIVATE breakeven_window)
