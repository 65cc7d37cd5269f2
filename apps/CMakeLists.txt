# Plain OpenCL clients. They link the ICD loader, never Weft, and so run on any platform.

foreach(folder common fractal toy fft)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
