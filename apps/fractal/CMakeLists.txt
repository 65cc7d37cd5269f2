add_library(weft_fractal STATIC orbit.cpp palette.cpp renderer.cpp view.cpp)
target_link_libraries(weft_fractal PUBLIC weft_common PRIVATE mpfr)

add_executable(weft-fractal main.cpp)
target_link_libraries(weft-fractal PRIVATE weft_fractal)

# The same picture across the ranks of an MPI job. It is an example, built where MPI is installed.
find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
  add_executable(weft-fractal-mpi mpi_main.cpp)
  target_compile_definitions(weft-fractal-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(weft-fractal-mpi PRIVATE weft_fractal MPI::MPI_C)
endif()

# The same picture without OpenCL, to compare speeds with.
add_executable(fractal-baseline baseline.cpp)
target_compile_options(fractal-baseline PRIVATE -O3 -march=native)
