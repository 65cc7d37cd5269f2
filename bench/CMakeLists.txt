# weft-bench: a plain OpenCL client that times and checks one workload. `make bench` builds it.

find_package(OpenCL REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft-bench EXCLUDE_FROM_ALL ${sources})
# With -I, the script `compare` would stand in for the standard header.
target_compile_options(weft-bench PRIVATE -iquote${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(weft-bench PRIVATE KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
target_link_libraries(weft-bench PRIVATE OpenCL::OpenCL)

# Host code only makes inputs and checks samples, so a quick build matters more than its speed.
target_compile_options(weft-bench PRIVATE -O1 -g0)

# Intel's runtime needs a newer C++ library than Debian's, and must be free to load its own.
target_link_options(weft-bench PRIVATE -static-libstdc++ -static-libgcc)
