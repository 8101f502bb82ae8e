find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

add_library(breakeven_gui_fixture STATIC)
add_test_sources(breakeven_gui_fixture support)
target_link_libraries(breakeven_gui_fixture PUBLIC breakeven_window breakeven_test_support Qt6::Test)

add_test_program(breakeven-gui-tests . breakeven_gui_fixture)
add_dependencies(breakeven-gui-tests breakeven-gui breakeven)
if(TARGET fake-cuda)
  add_dependencies(breakeven-gui-tests fake-cuda breakeven-cuda)
  target_compile_definitions(breakeven-gui-tests PRIVATE
    BREAKEVEN_FAKE_CUDA="$<TARGET_FILE:fake-cuda>")
endif()

add_subdirectory(../bench/gui bench)
