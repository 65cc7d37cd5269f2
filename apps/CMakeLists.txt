# Plain OpenCL clients. They link the ICD loader, never Weft, and so run on any platform.

foreach(folder common fractal toy fft)
  add_subdirectory(${folder})
endforeach()
