file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft-toy ${sources})
target_link_libraries(weft-toy PRIVATE weft_common)

# The scenes and their golden images are part of the program, so it runs from anywhere.
file(GLOB scene_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/scenes scenes/*)
foreach(name ${scene_files})
  string(MAKE_C_IDENTIFIER ${name} id)
  string(APPEND arrays "constexpr unsigned char ${id}[] = {\n"
                       "#embed \"${CMAKE_CURRENT_SOURCE_DIR}/scenes/${name}\"\n};\n")
  string(APPEND rows "  {\"${name}\", ${id}},\n")
endforeach()
file(CONFIGURE OUTPUT scene_files.inc
     CONTENT "${arrays}constexpr EmbeddedFile embedded_files[] = {\n${rows}};\n")
target_include_directories(weft-toy PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
