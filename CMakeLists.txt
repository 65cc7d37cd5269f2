cmake_minimum_required(VERSION 3.25)
project(Weft VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Conventions.cmake)
enable_testing()

option(WEFT_EMULATED "Build only the library, and a launcher for its tests under an emulator" OFF)

# Each folder describes itself. The order follows the include directions of docs/architecture.md.
foreach(folder support contract programs runtime devices/cpu devices/cuda api icd)
  add_subdirectory(src/${folder})
endforeach()

if(WEFT_EMULATED)
  add_subdirectory(tests/aarch64)
  return()
endif()

foreach(folder src/builtins src/compiler src/tools apps tests bench)
  add_subdirectory(${folder})
endforeach()

include(cmake/Install.cmake)
