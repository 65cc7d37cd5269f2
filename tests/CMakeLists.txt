# Each folder of tests that needs building describes itself. pytest finds the rest.
file(GLOB descriptions CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(description ${descriptions})
  cmake_path(GET description PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
