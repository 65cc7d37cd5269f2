cmake_minimum_required(VERSION 3.25)
project(Weft VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Conventions.cmake)
enable_testing()

# Each folder describes itself. The order follows the include directions of docs/architecture.md.
foreach(folder
    src/support src/contract src/programs src/runtime src/devices/cpu src/devices/cuda src/api
    src/icd src/builtins src/compiler src/tools apps tests bench)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

include(cmake/Install.cmake)
