file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft-command ${sources})
set_target_properties(weft-command PROPERTIES OUTPUT_NAME weft)
target_link_libraries(weft-command PRIVATE weft_common weft_programs)
